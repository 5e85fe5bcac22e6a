"""Virtual environments outside the checkout, made without a download."""

import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

from tests.support.needs import ROOT
from tests.support.servers import clean_environment

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def run(*command, cwd=None, **settings):
    environment = clean_environment(**{"PYTHONPATH": ""} | settings)
    # Inside a git hook, git's variables would point every git command at the checkout.
    environment = {name: value for name, value in environment.items() if not name.startswith("GIT_")}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, what, *, builds=False):
    """Make an environment, install `what` in it, and return the folder of its programs.

    It borrows only the declared dependencies from this environment, so an undeclared one is missed there.
    """
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    needed = PROJECT["project"]["dependencies"] + (PROJECT["build-system"]["requires"] if builds else [])
    for borrowed in _closure(needed):
        for top in {file.parts[0] for file in borrowed.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(borrowed.locate_file(top))
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python", "--disable-pip-version-check"]
    run(*pip, "install", "--no-index", "--no-build-isolation", "--no-compile", what)
    return folder / "bin"


def _closure(requirements):
    found, waiting = {}, [Requirement(text) for text in requirements]
    while waiting:
        wanted = waiting.pop()
        for extra in {"", *wanted.extras}:
            if (wanted.name, extra) not in found:
                found[wanted.name, extra] = installed = distribution(wanted.name)
                further = map(Requirement, installed.requires or ())
                waiting += [it for it in further if not it.marker or it.marker.evaluate({"extra": extra})]
    return found.values()
