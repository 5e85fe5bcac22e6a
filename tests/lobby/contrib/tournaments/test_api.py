import csv
import io

import pytest
from django.test import Client

from lobby.contrib.tournaments import listings
from tests.support.api import Caller, accepted, refusal

from .conftest import TERMS

BAD_OPTION, BAD_REQUEST = (422, "bad_option"), (400, "bad_request")


@pytest.mark.usefixtures("db", "clock")
def test_bad_terms_are_refused():
    organiser = Caller()
    for terms, expected in [
        ({"name": " \u200b"}, BAD_REQUEST),
        ({"name": "x" * 61}, (422, "too_long")),
        ({"kind": "chess"}, BAD_OPTION),
        ({"format": "ladder"}, BAD_OPTION),
        ({"seeding": "random"}, BAD_OPTION),
        ({"format": "knockout", "seeding": "height"}, BAD_OPTION),
        ({"format": "knockout", "rounds": 3}, BAD_OPTION),
        ({"time_control": None}, BAD_REQUEST),
        ({"time_control": {"per_move": 0}}, BAD_OPTION),
        ({"options": {"size": 1}}, BAD_OPTION),
        ({"rounds": 0}, BAD_OPTION),
        ({"rounds": "3"}, BAD_REQUEST),
        ({"minutes": 5}, BAD_OPTION),
        ({"format": "arena", "rounds": 3}, BAD_OPTION),
        ({"games": 3}, BAD_OPTION),
        ({"pause": -1}, BAD_OPTION),
        ({"no_show": 10**30}, BAD_OPTION),
        ({"starts": "2020-01-01T00:00:00Z"}, BAD_OPTION),
        ({"starts": "9999-12-31T23:59:59-10:00"}, BAD_OPTION),
        ({"starts": "2030-01-02T00:00:00"}, BAD_REQUEST),
        ({"kind": "nim", "rated": True}, BAD_OPTION),
    ]:
        assert refusal(organiser.post("tournaments", TERMS | terms)) == expected, terms


def test_bad_actions_are_refused(evening):
    swiss = evening(0)
    assert refusal(swiss.act("dance")) == refusal(swiss.act("remove")) == BAD_REQUEST
    assert refusal(swiss.act("remove", player="nobody")) == (404, "not_found")
    assert refusal(swiss.act("withdraw")) == (409, "not_allowed")
    assert refusal(swiss.organiser.get("tournaments/no%00such")) == (404, "not_found")


def test_only_listed_tournaments_are_listed_a_page_at_a_time(evening, monkeypatch):
    monkeypatch.setattr(listings, "PAGE", 2)
    hidden, listed = evening(0), {evening(0, listed=True).id for _number in range(3)}
    first = accepted(Client().get("/api/v1/tournaments"))
    second = accepted(Client().get(first["next"]))
    assert sorted(it["id"] for it in first["tournaments"] + second["tournaments"]) == sorted(listed)
    assert second["next"] is None
    assert accepted(Client().get(f"/api/v1/tournaments/{hidden.id}"))["your_game"] is None


def test_results_are_files_in_which_names_stay_text(evening):
    swiss = evening(0, name='Club "night" 将棋')
    names = {
        "=1+1": "'=1+1",
        "＠SUM(A1)": "'＠SUM(A1)",
        "007": "'007",
        "a;=1": "a;'=1",
        'Zoë, "Z"': 'Zoë, "Z"',
    }
    for name in names:
        swiss.enter(name)
    response = swiss.organiser.get(f"tournaments/{swiss.id}/results", format="csv")
    rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == list(names.values())
    assert list(rows[0]) == ["rank", "name", "points", "buchholz", "sonneborn_berger", "state", "id"]
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''club-night-")
    as_json = swiss.organiser.get(f"tournaments/{swiss.id}/results", format="json").json()
    assert as_json == swiss.state() | {"key": None}


def test_the_csv_marks_the_players_of_a_corrected_result(evening):
    swiss = evening(4)
    swiss.do("start")
    swiss.play_round()
    pairing = swiss.state()["pairings"][0]
    swiss.do("correct", pairing=pairing["id"], results=["0-1"])
    response = swiss.organiser.get(f"tournaments/{swiss.id}/results", format="csv")
    rows = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert {row["id"]: row["corrected"] for row in rows} == {
        it: "true" if it in pairing["players"] else "false" for it in swiss.players
    }
