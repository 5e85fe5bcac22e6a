import subprocess
import sys

import pytest

from tests.support import docs, needs

BLOCKS = docs.blocks("extending.md", "python") + docs.blocks("extending.md", "html")


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.split()[1])
def test_the_manual_shows_each_file_as_it_is(block):
    heading, _newline, code = block.partition("\n")
    assert code == (needs.ROOT / "tests" / heading.split()[1]).read_text()


@pytest.mark.system
def test_the_ladder_passes_its_tests_on_a_site_of_its_own():
    command = [sys.executable, "-m", "pytest", "-q", "--ds=tests.ladder.tests.settings", "tests/ladder"]
    run = subprocess.run(command, cwd=needs.ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
