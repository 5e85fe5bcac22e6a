"""Provides the kernel in its two forms: as plain Python, and compiled by numba."""

import logging
import shutil
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from . import cache
from .kernel import evaluation, network, policy, search, shapes, stones, threats, vectors
from .memory import record_type

logger = logging.getLogger(__name__)

#: The kernel's variables that are neither integers nor, named `is_...`, booleans.
FLOATS = {"nats", "vector", "pooled", "hidden"}
#: Without numba's runtime (`_nrt`) no references are counted, which would cost more than the work itself.
OPTIONS = {"nogil": True, "fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


class Kernel(NamedTuple):
    """The kernel's entry points, which are the functions that code outside it calls."""

    initialize: Callable[..., int]
    place: Callable[..., int]
    undo: Callable[..., int]
    list_allowed: Callable[..., int]
    list_answers: Callable[..., int]
    search: Callable[..., int]
    run_network: Callable[..., int]
    propagate: Callable[..., float]


class NotCachedError(Exception):
    pass


PLAIN = Kernel(
    stones.initialize,
    stones.place,
    stones.undo,
    policy.list_allowed,
    policy.list_answers,
    search.search,
    evaluation.run_network,
    network.propagate,
)
_compiled: Kernel | None = None


def prepare() -> None:
    """Compile the kernel into the cache, unless it is there. Without numba, do nothing."""
    global _compiled
    if not _has_numba() or available() is not PLAIN:
        return
    folder = cache.writable_folder()
    _compiled = _build(folder, may_compile=True)
    if folder:
        (folder / cache.MARKER).touch()
    else:
        logger.warning("The Gomoku engine has nowhere to keep its compiled code. Set NUMBA_CACHE_DIR.")


def available() -> Kernel:
    """Return the compiled kernel if the cache has it, or else the plain one. It never compiles or waits."""
    global _compiled
    if _compiled is None and _has_numba() and (folder := cache.ready_folder()):
        try:
            _compiled = _build(folder, may_compile=False)
        except Exception as error:
            # The cache is damaged, or was made for another processor. The next `prepare` starts afresh.
            logger.info("Discarding the compiled Gomoku engine in %s: %r", folder, error)
            shutil.rmtree(folder, ignore_errors=True)
    return _compiled or PLAIN


def _has_numba() -> bool:
    return find_spec("numba") is not None


def _integers(function: FunctionType) -> set[str]:
    """Return the names of a function's integer variables, so that their type can be declared.

    Otherwise numba makes a float of a variable that is given both signed and unsigned values.
    """
    code = function.__code__
    names = set(code.co_varnames[code.co_argcount :]) - FLOATS
    return {name for name in names if not name.startswith("is_")}


def _build(folder: Path | None, *, may_compile: bool) -> Kernel:
    # numba is typed as Any, since its annotations leave out its configuration and several of its options.
    numba: Any = import_module("numba")
    from numba.core import event

    from . import simd, simd_network

    class CompileListener(event.Listener):
        def on_start(self, _event: Any) -> None:
            if not may_compile:
                raise NotCachedError

        def on_end(self, _event: Any) -> None:
            pass

    state_type = numba.from_dtype(record_type())
    built: dict[str, Any] = {name: getattr(simd, name) for name, _function in _functions(vectors)}
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        with event.install_listener("numba:compile", CompileListener()):
            # Each module is listed after the modules whose functions it calls.
            for name, function in _functions(
                shapes, stones, simd_network, evaluation, threats, policy, search
            ):
                is_entry = name in Kernel._fields
                if not (is_entry or may_compile):
                    continue
                # Compile a copy whose globals hold the compiled functions, so the original stays plain
                # Python.
                scope = function.__globals__ | built
                built[name] = scope[name] = numba.njit(
                    cache=is_entry and folder is not None,
                    no_cpython_wrapper=not is_entry,
                    locals=dict.fromkeys(_integers(function), numba.int64),
                    **OPTIONS,
                )(FunctionType(function.__code__, scope))
                numbers = [numba.int64] * (function.__code__.co_argcount - 1)
                result = numba.float32 if function.__annotations__["return"] is float else numba.int64
                built[name].compile(result(state_type, *numbers))
                built[name].disable_compile()
    finally:
        numba.config.CACHE_DIR = usual_folder
    return Kernel(*(built[name] for name in Kernel._fields))


def _functions(*modules: ModuleType) -> Iterator[tuple[str, FunctionType]]:
    for module in modules:
        for name, value in vars(module).items():
            if isinstance(value, FunctionType) and value.__module__ == module.__name__:
                yield name, value
