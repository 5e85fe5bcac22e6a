"""A site that a released version made is migrated by `serve`, answers as it did, and can be played on."""

from itertools import product

import pytest

from tests.support.forms import submit
from tests.support.servers import eventually

from .releases import DATABASES, PASSWORD, VERSIONS
from .sites import in_the_shape_of


@pytest.fixture(params=list(product(VERSIONS, DATABASES)), ids="-".join)
def site(request, upgraded):
    return upgraded(*request.param)


def test_the_api_answers_as_the_release_did(site):
    for recorded, answer in zip(site.facts["answers"], site.answers, strict=True):
        old = recorded["body"]
        assert in_the_shape_of(old, answer) == in_the_shape_of(old, old), recorded["path"]


def test_no_clock_ran_while_the_site_was_down(site):
    clocks = [
        (recorded["body"]["clock"]["remaining"], answer["clock"]["remaining"])
        for recorded, answer in zip(site.facts["answers"], site.answers, strict=True)
        if recorded["body"].get("clock")
    ]
    assert clocks
    for before, after in clocks:
        assert after == pytest.approx(before, abs=120)


@pytest.mark.parametrize(
    ("name", "moves", "reason"),
    [
        ("gomoku_active", "e1", "line"),
        ("nim_active", "2 1", "last_stone"),
        ("battleship_active", "c4 f5", "fleet_sunk"),
        ("battleship_placing", "c3-c4 c3 f6 c4 f5", "fleet_sunk"),
    ],
)
def test_an_unfinished_game_is_played_to_its_end(site, name, moves, reason):
    game = site.ann.state(site.games[name])
    for move in moves.split():
        if game["status"] == "active":
            mover = (site.ann, site.bob)[game["to_act"][0]]
            game = mover.act(game, "move", move=move).raise_for_status().json()
    assert game["outcome"] == {"winner": 0, "reason": reason}
    if game["terms"]["rated"]:
        assert game["players"][0]["rating"]["change"] > 0


def test_an_offer_an_invitation_and_the_computer_are_still_there(site):
    offered = site.ann.state(site.games["draw_offered"])
    assert site.ann.act(offered, "accept", offer=offered["offer"]["id"]).json()["outcome"]["winner"] is None
    assert site.bob.join(site.games["invitation"])["status"] == "active"
    site.ann.act(site.games["computer"], "move", move="1").raise_for_status()
    eventually(lambda: len(site.ann.state(site.games["computer"])["view"]["moves"]) == 2, within=60)


def test_exported_records_are_imported_as_they_were(site):
    for file in site.facts["files"]:
        game = site.server.http.post("/api/v1/records", content=file["text"], headers=site.ann.headers).json()
        assert in_the_shape_of(file["view"], game["view"]) == file["view"]


@pytest.mark.parametrize("who", ["guest", "account"])
def test_a_session_still_opens_its_games(site, who):
    visitor = site.facts["visitors"][who]
    site.browse()
    assert site.server.http.get(visitor["page"]).status_code == 403
    site.browse(visitor["session"])
    assert submit(site.server, visitor["page"], action="move", move="1") == visitor["page"]


def test_a_password_still_signs_in(site):
    site.browse()
    submit(site.server, "/account/sign-in/", username="river", password=PASSWORD)
    assert site.server.http.get(site.facts["visitors"]["account"]["page"]).status_code == 200


def test_sanctions_blocks_and_erasure_still_hold(site):
    muted, banned, leaver = (site.players[name] for name in ("muted", "banned", "leaver"))
    assert muted.act(site.games["with_muted"], "chat", text="Hello").json()["code"] == "muted"
    assert banned.call("POST", "games", {"kind": "nim"}).json()["code"] == "banned"
    assert leaver.call("POST", "games", {"kind": "nim"}).status_code == 401
    assert muted.call("POST", f"games/{site.ann.create('nim')['id']}/join").is_client_error


def test_moderators_find_their_reports_sanctions_and_log(site):
    site.browse()
    submit(site.server, "/admin/login/?next=/admin/", username="steward", password=PASSWORD)
    for path, words in {
        "report/1/change/": ["Called me names", "A hidden insult"],
        "report/2/change/": ["Spam"],
        "sanction/": ["Insults in chat", "Advertising", "A flood"],
        "decision/": ["Insults in chat", "Advertising", "A flood", "Rude", "Dealt with"],
    }.items():
        page = site.server.http.get(f"/admin/lobby/{path}").raise_for_status().text
        assert [word for word in words if word not in page] == [], path


def test_pages_open_and_every_game_agrees_with_its_moves(site):
    site.browse()
    won = site.games["nim_won"]
    for path in ("/", "/leaders/", f"/nim/{won['id']}/", f"/nim/{won['id']}/replay/?move=2"):
        assert site.server.http.get(path).status_code == 200
    checked = site.server.run("check_games")
    assert checked.returncode == 0, checked.stdout + checked.stderr
