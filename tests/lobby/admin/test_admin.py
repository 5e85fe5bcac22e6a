import pytest
from django.contrib.auth.models import Group, Permission

from lobby.models import Decision, Game, Message, Report, Sanction
from tests.support.api import MARKUP, WON, Caller, queries_of, refusal

from .pages import ADDRESS, ADMIN, FLEET, LISTS, act, every_page


def test_the_moderators_group_has_exactly_the_permissions_for_the_work():
    permissions = Group.objects.get(name="Moderators").permissions
    assert {it.content_type.app_label for it in permissions.all()} == {"lobby"}
    others = Permission.objects.filter(content_type__app_label="lobby").exclude(pk__in=permissions.all())
    assert [it.codename for it in others] == ["view_address"]


def test_who_can_reach_what(staff, quarrel, eve, client):
    game, moderator, idle = quarrel(), staff(), staff(moderates=False)
    player = staff(moderates=False, is_staff=False)
    for path in every_page(moderator):
        assert moderator.get(path).status_code == 200, path
        assert idle.get(path).status_code == (200 if path == "/admin/" else 403), path
        for outsider in (client, player):
            assert outsider.get(path).url.startswith("/admin/login/")
    assert "onerror" not in idle.get("/admin/").text
    assert moderator.get("/admin/auth/user/").status_code == 403
    for outsider in (idle, player, client):
        act(outsider, "game", "delete", game["id"])
    watched = eve.state(game)
    assert (watched["chat"], watched["view"]["fleets"]) == ([], [None, None])


def test_looking_is_not_deciding(staff, quarrel):
    game = quarrel()
    act(staff(moderates=False, also=["view_game"]), "game", "abort", game["id"])
    assert Game.objects.get().status == "active"


def test_no_page_shows_markup_a_fleet_or_an_address_without_leave(staff, quarrel, ann):
    game, moderator, owner = quarrel(), staff(), staff(is_superuser=True)
    with_address = set()
    for path in every_page(moderator):
        limited, full = moderator.get(path).text, owner.get(path).text
        assert MARKUP not in limited + full, path
        assert ADDRESS not in limited, path
        assert not any(secret in full for secret in (FLEET, 'id="ship-')), path
        if ADDRESS in full:
            with_address.add(path.split("/")[3])
    assert with_address == {"game", "message", "player", "report", "sanction"}
    assert moderator.get(f"{ADMIN}/message/?address__startswith=198").status_code == 400
    ann.do(game, "abort")
    assert 'id="ship-' in moderator.get(f"{ADMIN}/game/{game['id']}/watch/").text


def test_not_even_a_superuser_has_a_form_that_edits_a_game(staff, quarrel):
    game, owner = quarrel(), staff(is_superuser=True)
    assert owner.post(f"{ADMIN}/game/{game['id']}/change/", {"status": "finished"}).status_code == 403
    assert owner.post(f"{ADMIN}/game/{game['id']}/delete/", {"post": "yes"}).status_code == 403
    assert {owner.get(f"{ADMIN}/{model}/add/").status_code for model in LISTS} == {403}


def test_an_action_asks_for_confirmation_and_a_reason(staff, start):
    game, moderator = start("h8 i9"), staff()
    asked = moderator.post(f"{ADMIN}/game/", {"action": "abort", "_selected_action": game["id"]})
    assert 'name="confirmed"' in asked.text
    assert "This field is required" in act(moderator, "game", "abort", game["id"], reason="").text
    assert Game.objects.get().status == "active"


def test_games_are_awarded_aborted_and_deleted_in_bulk_and_each_is_logged(staff, start, ann):
    games, over, moderator = [start("h8 i9") for _ in range(3)], start(WON), staff()
    answer = act(moderator, "game", "award", games[0]["id"], games[1]["id"], over["id"], winner=1)
    assert "done for 2 of 3" in answer.text
    act(moderator, "game", "abort", games[2]["id"])
    assert [tuple(ann.state(game)["outcome"].values()) for game in [*games, over]] == [
        (1, "moderator"),
        (1, "moderator"),
        (None, "aborted"),
        (0, "line"),
    ]
    act(moderator, "game", "delete", over["id"])
    assert refusal(ann.get(f"games/{over['id']}")) == (404, "game_gone")
    assert list(Decision.objects.order_by("pk").values_list("staff", "action", "reason")) == [
        ("staff0", action, MARKUP) for action in ("award", "award", "abort", "delete")
    ]


def test_a_decision_on_a_report_closes_it_and_brings_up_the_next(staff, quarrel, ann, clock):
    game, moderator = quarrel(), staff()
    clock.advance(1)
    quarrel()
    first, second = Report.objects.order_by("created")
    act(moderator, "report", "hide", first.pk)
    act(moderator, "player", "reset_name", first.player_id)
    assert MARKUP not in str(ann.state(game))
    answer = act(moderator, "report", "mute", first.pk, lasts=3600, single="")
    assert answer.redirect_chain[-1][0] == f"{ADMIN}/report/{second.pk}/change/"
    assert list(Report.objects.filter(closed=None)) == [second]
    act(moderator, "sanction", "lift", Sanction.objects.get(player=first.player_id).pk)
    assert Sanction.objects.get().lifted


def test_a_silent_offenders_address_can_be_banned(staff):
    silent = Caller(address=ADDRESS)
    silent.create()
    act(staff(), "player", "ban_address", silent.id, lasts=3600)
    assert refusal(silent.post("players")) == (403, "banned")
    assert not Message.objects.exists()


def test_the_switches_are_set_and_logged(staff, client):
    staff().post(f"{ADMIN}/switches/1/change/", {"notice": "Back at noon", "reason": "Upgrade"})
    assert "Back at noon" in client.get("/").text
    assert Decision.objects.get().reason == "Upgrade"


def test_games_are_found_by_filter_and_by_search(staff, start, eve):
    won, waiting, moderator = start(WON), eve.create("nim", message="Quiet evening"), staff()

    def found(query):
        return [game.id for game in moderator.get(f"{ADMIN}/game/?{query}").context["cl"].result_list]

    for query in ["kind=gomoku", "status__exact=finished", "result=first", "q=ann", f"q={won['id']}"]:
        assert found(query) == [won["id"]]
    for query in ["status__exact=open", "q=evening", f"q={eve.id}"]:
        assert found(query) == [waiting["id"]]


@pytest.mark.parametrize("query", ["q=%00", "q=%25", "p=99999999999999999999", "o=77", "kind=%00", "id=%00"])
def test_a_bad_query_is_no_server_error(staff, quarrel, query):
    quarrel()
    moderator = staff()
    assert all(moderator.get(f"{ADMIN}/{model}/?{query}").status_code < 500 for model in LISTS)
    assert all(moderator.get(f"{ADMIN}/{model}/%00/change/").status_code < 500 for model in LISTS)


def test_every_list_makes_a_fixed_number_of_queries(staff, quarrel):
    moderator, counts = staff(also=["view_address"]), []
    paths = ["/admin/", *(f"{ADMIN}/{model}/" for model in LISTS)]
    for _round in range(2):
        for _game in range(2):
            act(moderator, "player", "warn", quarrel()["players"][1]["id"], lasts=3600)
        counts.append([len(queries_of(lambda path=path: moderator.get(path))) for path in paths])
    assert counts[0] == counts[1]


def test_a_bulk_action_on_one_players_reports_gives_one_sanction(staff, start, ann):
    for _game in range(2):
        ann.do(start(), "report", text="Rude")
    for action in ("mute", "ban_address"):
        act(staff(), "report", action, *Report.objects.values_list("pk", flat=True), lasts=3600)
    assert sorted(Sanction.objects.values_list("measure", flat=True)) == ["ban", "mute"]
    assert not Report.objects.filter(closed=None).exists()


@pytest.mark.parametrize("reported_first", [True, False])
def test_an_invitation_trimmed_from_the_chat_can_be_hidden(staff, ann, bob, settings, reported_first):
    settings.PARLOUR_CHAT_KEEP = 1
    game = bob.create(message="Rude")
    for caller, action in [(bob, "chat"), (ann, "report")][:: -1 if reported_first else 1]:
        caller.do(game, action, text="Look")
    assert "Rude" in ann.get("games").text
    act(staff(), "report", "hide", Report.objects.get().pk)
    assert ann.listed() == [game["id"]]
    assert "Rude" not in ann.get("games").text


def test_banning_an_address_takes_its_offers_out_of_the_lobby(staff, ann):
    rude, kept = Caller("Rude", ADDRESS), ann.create()
    rude.create(time_control={"per_move": 86400})
    act(staff(), "player", "ban_address", rude.id, lasts=3600)
    assert ann.listed() == [kept["id"]]


def test_staff_speak_in_a_chat_with_no_seat(staff, start, ann):
    game = start()
    act(staff(), "game", "say", game["id"])
    assert [(said["seat"], said["text"]) for said in ann.state(game)["chat"]] == [(None, MARKUP)]
