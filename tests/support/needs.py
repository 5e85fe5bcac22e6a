"""What some tests need from the machine. Without it they skip, except in CI, where they fail."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")


def program(*names, also_in=()):
    path = os.pathsep.join([os.environ.get("PATH", ""), *map(str, also_in)])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None) or missing(names[0])


def package(name):
    if not find_spec(name):
        missing(name)


def public_data(name):
    """Return the path of a public tournament file, or skip the test if their folder is missing.

    The files have no licence, so they are not in the repository.
    """
    folder = Path(os.environ.get("PARLOUR_TEST_DATA") or ROOT.parent / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("needs the public test files: set PARLOUR_TEST_DATA")
    return folder / name
