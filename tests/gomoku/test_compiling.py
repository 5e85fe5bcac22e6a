import os
import shutil
import subprocess
import sys

import pytest

from gomoku import checks
from gomoku.computer import cache, compiler
from tests.support.servers import clean_environment

pytestmark = pytest.mark.system

#: A script that prints whether a move came from compiled code, and whether numba was loaded for it.
A_MOVE = """
import sys, random
from gomoku import computer, rules
from gomoku.computer import compiler
position = rules.position_after(rules.Options(), "h8 g8 i8 a1 j8 a3 k8".split())
move = computer.best(position.options, position.view(1, over=False), 1, random.Random(0), seconds=0.1)
print(move, compiler.available() is not compiler.PLAIN, bool(sys.modules.get("numba")))
"""


def output_of(program, **settings):
    command, environment = [sys.executable, "-c", program], clean_environment(**settings)
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=True).stdout.split()


@pytest.fixture
def elsewhere(tmp_path):
    """Return environment variables under which no existing cache is found."""
    return dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "TMPDIR"), tmp_path)


def test_the_server_loads_neither_numpy_nor_numba():
    program = (
        "import django, sys; django.setup(); import gomoku.game; print({'numpy', 'numba'} & {*sys.modules})"
    )
    assert output_of(program, DJANGO_SETTINGS_MODULE="tests.settings") == ["set()"]


def test_a_move_does_not_wait_for_the_cache_and_uses_it_once_it_is_there(compiled, elsewhere, tmp_path):
    assert output_of(A_MOVE, **elsewhere) == ["l8", "False", "False"]
    shutil.copytree(cache.ready_folder(), tmp_path / cache.ready_folder().name)
    assert output_of(A_MOVE, **elsewhere) == ["l8", "True", "True"]


def test_a_move_does_not_compile_even_if_the_cache_is_damaged(compiled, elsewhere, tmp_path):
    copy = shutil.copytree(cache.ready_folder(), tmp_path / cache.ready_folder().name)
    for index in copy.rglob("*.nbi"):
        index.unlink()
    assert output_of(A_MOVE, **elsewhere) == ["l8", "False", "True"]
    assert not copy.exists()


def test_without_numba_the_engine_plays_and_a_check_says_so(monkeypatch):
    hidden = "import sys; sys.modules['numba'] = None\nfrom gomoku import computer; computer.prepare()"
    assert output_of(hidden + A_MOVE) == ["l8", "False", "False"]
    monkeypatch.setitem(sys.modules, "numba", None)
    assert [message.id for message in checks.check_engine()] == ["gomoku.W001"]


def test_the_cache_goes_elsewhere_if_its_usual_place_cannot_be_written(compiled, monkeypatch, tmp_path):
    # A file in the folder's place stops even root from writing there, which permissions would not.
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert cache.writable_folder().parent == tmp_path / "home"


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_cache_that_others_can_write_is_not_trusted(compiled, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    folder = cache.writable_folder()
    (folder / cache.MARKER).touch()
    assert cache.ready_folder() == folder
    folder.chmod(0o777)
    assert cache.ready_folder() != folder


def test_compiling_leaves_the_plain_functions_plain(compiled):
    assert not hasattr(compiler.PLAIN.search.__globals__["place"], "py_func")
