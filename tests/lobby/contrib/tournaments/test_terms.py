"""The rules and clocks that a tournament can be played with."""

import pytest
from django.test import Client
from lxml import html

from lobby.contrib.tournaments.models import Tournament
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


def submit(**changes):
    """Send the organiser's form as a browser would, with these fields changed."""
    client = Client()
    form = html.fromstring(client.get("/tournaments/new/").text).get_element_by_id("new-event")
    assert set(changes) <= set(form.inputs.keys())
    return client.post("/tournaments/new/", dict(form.form_values()) | {"name": "Class 5B"} | changes)


@pytest.mark.usefixtures("db", "clock")
@pytest.mark.parametrize("kind", kinds.values(), ids=list(kinds))
def test_house_rules_begin_as_the_first_preset(kind):
    assert submit(rules=f"{kind.name}:custom").status_code == 302
    assert kind.options.read(Tournament.objects.get().options) == kind.options.read(kind.presets[0].options)


@pytest.mark.usefixtures("db", "clock")
def test_the_form_takes_the_chosen_kinds_options_and_ignores_hidden_fields():
    hidden = {"gomoku-size": "x", "clock_limit": "x", "rounds": "x", "rated": "on"}
    submit(
        rules="battleship:custom",
        format="knockout",
        seeding="random",
        **{"battleship-fleet": "3, 2"},
        **hidden,
    )
    made = Tournament.objects.get()
    assert (made.options["fleet"], made.seeding, made.rated) == ([3, 2], "random", False)


@pytest.mark.usefixtures("db", "clock")
@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, (180, 2, 60)),
        ({"clock": "bank", "clock_minutes": "7", "clock_increment": "0", "format": "arena"}, (420, 0, 60)),
        ({"clock": "per_move", "clock_limit": "2", "clock_unit": "3600"}, (7200, None, 7200)),
        ({"clock": "3d"}, (259200, None, 86400)),
        ({"clock": "3d", "no_show": "600"}, (259200, None, 600)),
    ],
)
def test_the_form_takes_any_clock_and_suits_the_first_move_to_it(fields, expected):
    submit(**fields)
    made = Tournament.objects.get()
    assert (made.clock_seconds, made.clock_increment, made.no_show) == expected


@pytest.mark.usefixtures("db", "clock")
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"rules": "gomoku:custom", "gomoku-size": "99"}, "“Board size”"),
        ({"rules": "nim:custom", "nim-piles": "many"}, "Enter whole numbers"),
        ({"clock": "bank", "clock_minutes": "99999"}, "A clock needs"),
        ({"clock": "per_move", "clock_limit": "soon"}, "Enter a whole number"),
        ({"clock": "none"}, "Select a valid choice"),
    ],
)
def test_bad_rules_or_a_bad_clock_are_explained_and_nothing_typed_is_lost(fields, words):
    response = submit(**fields)
    assert (response.status_code in {400, 422}, words in response.text) == (True, True)
    kept = dict(html.fromstring(response.text).get_element_by_id("new-event").form_values())
    assert all(kept[name] == value for name, value in fields.items() if value != "none")
    assert not Tournament.objects.exists()
