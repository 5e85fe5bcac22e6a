"""A program that was written against a released version finds everything that it used."""

import json
import pkgutil

import pytest

from . import interface
from .releases import RELEASES, VERSIONS

POSITIONAL = {"POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD"}


@pytest.fixture(params=VERSIONS)
def released(request):
    return json.loads((RELEASES / request.param / "interface.json").read_text())


def exists(name):
    """Return whether a dotted name exists. Dataclass fields and annotated attributes count too."""
    path, _, last = name.rpartition(".")
    try:
        owner = pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        return False
    return hasattr(owner, last) or (isinstance(owner, type) and last in interface.members(owner))


def accepts_the_same_calls(old, new):
    old_order, new_order = ([name for name, kind, _ in it if kind in POSITIONAL] for it in (old, new))
    old_required, new_required = ({name for name, _, required in it if required} for it in (old, new))
    return (
        new_order[: len(old_order)] == old_order
        and {name for name, *_ in old} <= {name for name, *_ in new}
        and new_required <= old_required
    )


def test_every_public_name_imports_from_the_same_path(released):
    assert [name for name in released["python"] if not exists(name)] == []


def test_every_public_function_accepts_the_same_calls(released):
    for name, old in released["python"].items():
        if old is not None:
            assert accepts_the_same_calls(old, interface.parameters(pkgutil.resolve_name(name))), name


@pytest.mark.parametrize("group", ["blocks", "commands", "settings", "urls"])
def test_no_other_public_name_is_gone(released, group):
    assert released[group]
    assert set(released[group]) - set(interface.other_names()[group]) == set()
