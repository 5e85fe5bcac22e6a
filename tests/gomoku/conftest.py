import pytest

from gomoku.computer import compiler
from tests.support import needs


@pytest.fixture(scope="session")
def compiled():
    needs.package("numba")
    compiler.prepare()
    return compiler.available()


@pytest.fixture(params=["plain", "compiled"])
def kernel(request, monkeypatch):
    """Run a test twice: with the plain kernel, and with the compiled one."""
    chosen = compiler.PLAIN if request.param == "plain" else request.getfixturevalue("compiled")
    monkeypatch.setattr(compiler, "available", lambda: chosen)
    return chosen
