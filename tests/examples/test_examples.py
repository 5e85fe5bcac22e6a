import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXAMPLES = ["connect_four", "pig"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_under_150_lines_in_all(name):
    files = [it for it in (HERE / name).rglob("*") if it.suffix in {".py", ".html", ".css"}]
    assert 50 < sum(len(it.read_text().splitlines()) for it in files) < 150


@pytest.mark.system
def test_the_examples_work_on_a_site_that_installs_them():
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    variables["PARLOUR_APPS"] = ",".join(f"tests.examples.{name}" for name in EXAMPLES)
    command = [sys.executable, "-m", "pytest", "-q", str(HERE / "installed")]
    done = subprocess.run(command, cwd=HERE.parents[1], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
