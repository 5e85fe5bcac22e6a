"""Finds the folder in which the compiled kernel is cached. It does not import numba, so it is fast."""

import hashlib
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).parent
#: The name of the file that is written last, and so shows that a folder is complete.
MARKER = "ready"


def ready_folder() -> Path | None:
    return next((it for it in _folders() if _is_ours(it) and (it / MARKER).exists()), None)


def writable_folder() -> Path | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if _is_ours(folder):
                tempfile.TemporaryFile(dir=folder).close()
                return folder
    return None


def _folders() -> Iterator[Path]:
    """Yield the folders that could hold the cache, in order of preference.

    There are several because the package's own folder may be read-only, and a service may have no home.
    """
    name = f"parlour-gomoku-{_fingerprint()}"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen) / name
    else:
        yield PACKAGE / "__pycache__" / name
    with suppress(RuntimeError):
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / name
    with suppress(OSError):
        yield Path(tempfile.gettempdir()) / f"{name}-{_user()}"


def _is_ours(folder: Path) -> bool:
    """Return whether a folder exists and no other user can write to it. The cache in it is run as code."""
    try:
        status = folder.lstat()
    except OSError:
        return False
    is_private = os.name != "posix" or (status.st_uid == _user() and not status.st_mode & 0o022)
    return stat.S_ISDIR(status.st_mode) and is_private


def _user() -> int:
    return os.getuid() if hasattr(os, "getuid") else 0


@cache
def _fingerprint() -> str:
    """Return a hash of the kernel's path and sources, and of the versions of Python and numba.

    numba itself notices a change to a function's own file, but not to what the function uses from other
    files.
    """
    digest = hashlib.sha256(f"{PACKAGE} {sys.version} {version('numba')}".encode())
    for source in (
        *sorted(PACKAGE.glob("kernel/*.py")),
        *sorted(PACKAGE.glob("simd*.py")),
        PACKAGE / "compiler.py",
        PACKAGE.parent / "grid.py",
    ):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
