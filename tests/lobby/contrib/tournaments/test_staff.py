"""What moderation, schedules, merging, erasure, export and cleanup do to tournaments."""

from datetime import UTC, datetime, timedelta
from io import StringIO

from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.test import Client

from lobby import signals
from lobby.actions.accounts import attach_guest, erase_player
from lobby.actions.moderation import Moderator
from lobby.contrib.tournaments.models import Entry, Schedule, Tournament
from lobby.jobs.registry import all_jobs
from lobby.models import Decision, Measure, Player
from tests.support.api import refusal

from .conftest import TERMS

ADMIN = "/admin/tournaments"


def player_of(caller):
    return Player.objects.get(pk=caller.id)


def sanction(caller, measure):
    Moderator("mod", "Rude").sanction(player_of(caller), measure, timedelta(days=1))


def test_a_moderator_erases_its_texts_and_ends_it(evening):
    event, client = evening(2, listed=True), Client()
    event.do("message", text="Rude")
    moderator = User.objects.create(username="mod", is_staff=True)
    moderator.groups.add(Group.objects.get(name="Moderators"))
    client.force_login(moderator)
    page = client.get(f"{ADMIN}/tournament/{event.id}/change/").content.decode()
    assert "Erase the message" in page
    assert event.state()["key"] not in page
    for action in ["erase_name", "erase_message", "end"]:
        chosen = {"action": action, "_selected_action": event.id, "confirmed": "1", "reason": "Rude"}
        client.post(f"{ADMIN}/tournament/", chosen)
    state = event.state()
    assert [state[it] for it in ("name", "message", "listed", "status")] == ["", None, False, "finished"]
    assert Decision.objects.count() == 3
    assert event.id in client.get(f"{ADMIN}/tournament/").content.decode()


def test_a_recurring_tournament_keeps_its_local_time_and_skips_what_was_missed(admin_client, clock):
    form = {
        "name": "Friday arena",
        "kind": "nim",
        "format": "arena",
        "clock_seconds": 60,
        "options": "{}",
        "next_start_0": "2030-03-29",
        "next_start_1": "18:00",
        "every_days": 7,
        "listed": "on",
        "time_zone": "Europe/Bratislava",
        "pause": 10,
        "no_show": 60,
    }
    assert b"Only a Swiss" in admin_client.post(f"{ADMIN}/schedule/add/", form | {"rounds": 3}).content
    assert admin_client.post(f"{ADMIN}/schedule/add/", form).status_code == 302
    job = next(job for job in all_jobs() if job.name == "tournaments.recur")
    clock.now = datetime(2030, 3, 29, tzinfo=UTC)
    job.work()
    job.work()
    tournament = Tournament.objects.get()
    assert (tournament.starts.hour, tournament.games, tournament.minutes) == (18, 2, 30)
    assert "Friday arena" in Client().get("/").content.decode()
    assert Schedule.objects.get().next_start == datetime(2030, 4, 5, 17, tzinfo=UTC)
    clock.now = datetime(2030, 4, 20, tzinfo=UTC)
    job.work()
    assert (Tournament.objects.count(), Schedule.objects.get().next_start.day) == (1, 26)


def test_a_banned_player_loses_their_game_and_is_not_paired_again(evening):
    swiss = evening(4, rounds=2)
    swiss.do("start")
    banned = swiss.seated(swiss.games()[0])[0]
    sanction(banned, Measure.BAN)
    swiss.play_round()
    state = swiss.wait(10)
    assert [it["round"] for it in state["pairings"] if banned.id in it["players"]] == [1]
    assert (state["round"], swiss.standing(banned)["withdrawn"]) == (2, True)


def test_a_muted_organiser_writes_nothing_and_a_banned_ones_tournament_is_unlisted(evening):
    event = evening(0, listed=True)
    sanction(event.organiser, Measure.MUTE)
    assert refusal(event.act("message", text="Hello")) == (403, "muted")
    assert refusal(event.organiser.post("tournaments", TERMS)) == (403, "muted")
    sanction(event.organiser, Measure.BAN)
    assert Client().get("/api/v1/tournaments").json()["tournaments"] == []
    assert b"Club night" not in Client().get("/").content


def test_signing_in_moves_entries_and_organising_to_the_account(evening):
    swiss, other = evening(4), evening(1)
    account, guest, *_rest = swiss.players.values()
    swiss.do("start")
    user = User.objects.create(username="ann")
    for caller in [account, guest, other.organiser, *other.players.values()]:
        attach_guest(player_of(caller), user)
    state = other.state(account)
    assert (state["organiser"], state["standings"][0]["player"]["id"]) == (account.id, account.id)
    assert [swiss.standing(it)["withdrawn"] for it in (account, guest)] == [False, True]


def test_erasure_leaves_results_without_a_name_and_the_tournament_running(evening):
    swiss = evening(3, rounds=2, pause=None)
    erased = swiss.enter("Private Person")
    swiss.do("message", text="From the teacher")
    swiss.do("start")
    reader = next(iter(swiss.players.values()))
    for caller in (erased, swiss.organiser):
        erase_player(player_of(caller))
    swiss.organiser = reader
    swiss.play_round()
    state = swiss.wait(10)
    assert (state["round"], len(state["standings"])) == (2, 4)
    assert not [it for it in ["Private Person", erased.id, "Club night", "teacher"] if it in str(state)]


def test_a_removed_player_who_has_been_erased_cannot_be_let_back_in(evening):
    swiss = evening(4)
    removed = next(iter(swiss.players.values()))
    swiss.do("start")
    swiss.do("remove", player=removed.id)
    erase_player(player_of(removed))
    assert refusal(swiss.act("readmit", player=Entry.objects.get(player=None).public_id)) == (
        409,
        "not_allowed",
    )


def test_the_export_holds_entries_and_what_was_organised(evening):
    swiss = evening(0)
    swiss.do("join")
    swiss.do("message", text="Welcome")
    answers = signals.data_exported.send(Player, player=player_of(swiss.organiser))
    ((exported,),) = [answer["tournaments"] for _receiver, answer in answers if "tournaments" in answer]
    assert (exported["organised"], exported["message"], exported["entry"]["state"]) == (
        True,
        "Welcome",
        "active",
    )


def test_cleanup_keeps_a_tournament_and_its_guests_for_a_year_but_an_unplayed_one_for_a_month(evening, clock):
    played, _unplayed = evening(3), evening(1)
    played.do("start")
    played.do("end")
    clock.advance(364 * 86400)
    call_command("cleanup", stdout=StringIO())
    assert [it.pk for it in Tournament.objects.all()] == [played.id]
    assert Entry.objects.filter(player__isnull=False).count() == 3
    clock.advance(86400)
    call_command("cleanup", stdout=StringIO())
    assert not Tournament.objects.exists()
