"""What players can do about each other, and what sanctions do to them."""

from datetime import timedelta

import pytest
from django.test import Client

from lobby.actions import delete_games
from lobby.actions.moderation import Moderator
from lobby.models import Measure, Player, Report, Sanction
from tests.support.api import WON, Caller, accepted, refusal

HOUR = timedelta(hours=1)
STAFF = Moderator("staff", "Rudeness")


def sanction(caller, measure):
    STAFF.sanction(Player.objects.get(pk=caller.id), measure, HOUR)


def texts(game):
    return [message["text"] for message in game["chat"]]


def test_a_report_keeps_the_chat_as_it_was(start, ann, bob, settings):
    settings.PARLOUR_CHAT_KEEP = 2
    game = bob.do(start("h8"), "chat", text="Fool")
    for _click in range(2):
        ann.do(game, "report", text="Insult", message=game["chat"][0]["id"])
    for _message in range(3):
        bob.do(game, "chat", text="Sorry")
    delete_games([game["id"]])
    report = Report.objects.get()
    assert (report.player_id, report.address, report.moves) == (bob.id, "192.0.2.1", ["h8"])
    assert [(line["name"], line["text"], line["accused"]) for line in report.chat] == [("Bob", "Fool", True)]


def test_a_report_needs_a_reason_and_a_message_of_the_opponents(start, ann, eve):
    game = ann.do(start(watchable=True), "chat", text="Mine")
    assert refusal(ann.act(game, "report", text=" ")) == (400, "bad_request")
    assert refusal(ann.act(game, "report", text="x" * 301)) == (422, "too_long")
    assert refusal(ann.act(game, "report", text="Bad", message=game["chat"][0]["id"])) == (404, "not_found")
    assert refusal(eve.act(game, "report", text="Bad")) == (403, "not_a_player")
    assert not Report.objects.exists()


def test_anyone_can_report_an_invitation(ann, client):
    game = ann.create(message="Buy now")
    assert client.post(f"/gomoku/{game['id']}/report/", {"text": "Spam"}).status_code == 200
    assert Report.objects.get().chat[0]["text"] == "Buy now"


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/gomoku/{game}/report/", {"text": "Rude", "block": "on"}),
        ("/gomoku/{game}/", {"action": "block"}),
        ("{profile}", {"action": "block"}),
    ],
)
def test_every_way_to_block_confirms_it(ann, client, path, fields):
    game, profile = ann.create(), Player.objects.get(pk=ann.id).get_absolute_url()
    client.post(f"/gomoku/{game['id']}/", {"action": "join"})
    assert "You have blocked" not in client.post(f"/gomoku/{game['id']}/report/", {"text": "Slow"}).text
    page = client.post(path.format(game=game["id"], profile=profile), fields, follow=True)
    assert "You have blocked Ann." in page.text
    assert "You no longer block Ann." in client.post(profile, {"action": "unblock"}, follow=True).text


def test_a_page_gives_the_details_of_a_mute_once(ann, client):
    url = f"/gomoku/{ann.create()['id']}/"
    client.post(url, {"action": "join"})
    STAFF.sanction(Player.objects.exclude(pk=ann.id).get(), Measure.MUTE, HOUR)
    page = client.post(url, {"action": "chat", "text": "Hi"}).text
    assert page.count("A moderator has muted you until") == 1
    assert ">Not while you are muted.<" in page


def test_muting_hides_the_opponents_chat_from_you_alone(start, ann, bob):
    game = ann.do(start(), "mute")
    bob.do(game, "chat", text="Boo")
    assert texts(ann.do(game, "chat", text="Hi")) == ["Hi"]
    assert texts(bob.state(game)) == texts(ann.do(game, "unmute")) == ["Boo", "Hi"]


def test_a_blocked_player_is_never_seated_with_you(start, ann, bob):
    game = ann.do(start(WON), "block")
    assert refusal(bob.act(game, "offer_rematch")) == (409, "not_allowed")
    waiting = ann.create()
    assert refusal(bob.post(f"games/{waiting['id']}/join")) == (409, "not_allowed")
    ann.client.delete(f"/api/v1/blocks/{bob.id}")
    assert bob.join(waiting)["status"] == "active"


def test_a_muted_player_plays_on_but_cannot_speak_until_it_ends(start, ann, clock):
    game = start()
    sanction(ann, Measure.MUTE)
    assert refusal(ann.act(game, "chat", text="Hi")) == (403, "muted")
    assert refusal(ann.post("games", {"kind": "nim", "message": "Hi"})) == (403, "muted")
    ann.do(game, "move", move="h8")
    clock.advance(3600)
    assert texts(ann.do(game, "chat", text="Hi")) == ["Hi"]


def test_a_ban_ends_the_players_games_and_can_be_lifted(start, ann, bob):
    playing, waiting = start("h8 i9"), ann.create()
    sanction(ann, Measure.BAN)
    response = ann.get(f"games/{playing['id']}")
    assert refusal(response) == (403, "banned")
    assert "Rudeness" in response.json()["message"]
    assert bob.state(playing)["outcome"] == {"winner": 1, "reason": "moderator"}
    assert refusal(bob.get(f"games/{waiting['id']}")) == (404, "game_gone")
    STAFF.lift(Sanction.objects.get())
    assert ann.create()["status"] == "open"


def test_a_ban_on_an_address_covers_its_whole_ipv6_network_and_no_other():
    STAFF.ban_address("2001:db8:0:1::5", HOUR)
    neighbour = Client(REMOTE_ADDR="2001:db8:0:1::99")
    assert refusal(neighbour.post("/api/v1/players", content_type="application/json")) == (403, "banned")
    assert neighbour.post("/nim/", {"opponent": "computer"}).status_code == 403
    assert Caller(address="2001:db8:0:2::5").create()["status"] == "open"


@pytest.mark.parametrize(
    "name",
    ["Moderator", "ADMIN", "The Computer", "M o d e r a t o r", "Аdmin", "adm1n", "Ｓｔａｆｆ", "管理者"],
)
def test_a_name_that_poses_as_staff_or_the_computer_is_refused(ann, name):
    assert refusal(ann.post("players", {"name": name})) == (422, "bad_name")


@pytest.mark.parametrize("name", ["Stafford", "Badminton fan", "Modesto"])
def test_a_name_that_only_looks_like_one_is_allowed(ann, name):
    assert accepted(ann.post("players", {"name": name}), 201)["name"] == name


def test_the_switches_pause_games_hide_invitations_and_post_a_notice(start, ann, bob, client):
    playing, waiting = start(), ann.create(message="Come in")
    STAFF.set_switches(pause_games=True, hide_invitations=True, notice="Back <soon>")
    for path, body in [("games", {"kind": "nim"}), ("pairings", {"kind": "nim"})]:
        assert refusal(bob.post(path, body)) == (409, "not_allowed")
    assert refusal(bob.post(f"games/{waiting['id']}/join")) == (409, "not_allowed")
    ann.do(playing, "move", move="h8")
    assert accepted(bob.get("games"))["games"][0]["message"] is None
    for path in ["/", "/nim/", "/leaders/"]:
        page = client.get(path).text
        assert "Back &lt;soon&gt;" in page
        assert "Come in" not in page
