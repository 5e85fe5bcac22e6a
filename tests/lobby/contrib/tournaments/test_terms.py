"""The rules and clocks that a tournament can be played with."""

import pytest
from django.test import Client

from lobby.games import kinds

PRESETS = [
    pytest.param(kind.name, it.options, id=f"{kind.name}-{it.name}")
    for kind in kinds.values()
    for it in kind.presets
]


@pytest.mark.parametrize(("kind", "options"), [*PRESETS, ("nim", {"piles": [4, 4]})])
def test_every_preset_is_shown_and_played(evening, kind, options):
    event = evening(2, kind=kind, options=options)
    for path in ["", "projector/"]:
        assert Client().get(event.url + path).status_code == 200
    event.do("start")
    assert len(event.games()) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [({}, "A fresh deal"), ({"last_stone": "wins"}, "Last one wins"), ({"max_take": 4}, "House rules")],
)
def test_rules_with_a_deal_are_named_without_showing_one(evening, options, words):
    assert f"Nim · {words} · Swiss" in Client().get(evening(0, kind="nim", options=options).url).text
