import re
from io import StringIO

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command

from lobby.extensions.registry import extensions
from lobby.jobs import retention
from lobby.management import base
from lobby.models import Game, Message, Move, Player, Report, Seat
from lobby.play import downtime
from tests.support.api import refusal

DAY = 86400
YEAR = 365 * DAY


def run(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def counts():
    return [model.objects.count() for model in (Game, Seat, Move, Message, Player, Session)]


def test_expire_games_applies_what_has_passed(start, ann, clock):
    ann.create()
    late, early = start("h8 i9", time_control={"per_move": 5}), start("h8 i9")
    clock.advance(3600)
    assert run("expire_games") == "Overdue games ended: 1\nGames that nobody joined deleted: 1\n"
    assert [ann.state(game)["status"] for game in (late, early)] == ["finished", "active"]
    assert run("expire_games") == "Overdue games ended: 0\nGames that nobody joined deleted: 0\n"


@pytest.mark.parametrize("down_for", [2, DAY])
def test_cron_charges_nobody_while_the_site_is_down(start, ann, clock, down_for):
    game = start("h8 i9", time_control={"per_move": 1})
    downtime.beat()
    clock.advance(down_for)
    assert "ended: 0" in run("cleanup")
    downtime.beat()
    assert ann.state(game)["clock"] == {"remaining": [1, 1], "running": [0]}


def test_a_dry_run_counts_and_changes_nothing(start, ann, eve, clock):
    ann.do(start("h8", message="Hi"), "abort")
    ann.create()
    SessionStore().create()
    clock.advance(2 * YEAR)
    before = counts()
    assert run("cleanup", "--dry-run").splitlines() == [
        "Overdue games that would be ended: 0",
        "Games that nobody joined that would be deleted: 1",
        "Finished games that would be deleted: 1",
        "Imported games that would be deleted: 0",
        "Idle guests that would be deleted: 1",
        "Expired sessions that would be deleted: 1",
        "Old requests for a pairing that would be deleted: 0",
        "Unused evaluations of positions that would be deleted: 0",
        "Old notices that would be deleted: 0",
        "Old addresses of messages that would be deleted: 1",
        "Old addresses of seats that would be deleted: 3",
        "Old addresses in closed reports that would be deleted: 0",
        "Old addresses in bans that have ended that would be deleted: 0",
        "Messages of deleted players that would be deleted: 0",
        "Addresses of deleted players that would be deleted: 0",
        *(
            f"{task.what} that would be deleted: 0"
            for app in extensions.values()
            for task in app.purge_tasks()
        ),
    ]
    assert counts() == before
    run("cleanup")
    assert counts() == [0] * 6


def test_a_finished_game_is_kept_for_its_retention_and_no_longer(start, ann, clock):
    game = ann.do(start(), "abort")
    clock.advance(YEAR - 1)
    assert run("purge_games").startswith("Finished games deleted: 0\n")
    clock.advance(1)
    assert run("purge_games").startswith("Finished games deleted: 1\n")
    assert refusal(ann.get(f"games/{game['id']}")) == (404, "game_gone")


def test_purging_never_takes_an_unfinished_game_or_its_players(start, ann, eve, clock):
    start("h8 i9")
    ann.create()
    clock.advance(100)
    assert run("purge_games", "--older-than", "0").startswith("Finished games deleted: 0\n")
    assert "Idle guests deleted: 1\n" in run("purge_players", "--older-than", "0")
    assert set(Player.objects.values_list("name", flat=True)) == {"Ann", "Bob"}


def test_a_guest_with_a_socket_open_is_not_idle(ann, clock):
    clock.advance(2 * YEAR)
    ann.connect()
    assert "Idle guests deleted: 0\n" in run("purge_players")


def test_with_no_retention_a_game_waits_for_its_chat_and_its_players(start, ann, bob, clock, settings):
    settings.PARLOUR_KEEP_FINISHED = 0
    seen, unseen = ann.do(start(), "abort"), ann.do(start(), "abort")
    bob.state(seen)

    def old():
        return {game.id for game in retention.old_games()}

    clock.advance(119)
    assert old() == set()
    clock.advance(1)
    assert old() == {seen["id"]}
    clock.advance(DAY - 120)
    assert old() == {seen["id"], unseen["id"]}


def test_addresses_are_erased_after_thirty_days_and_the_text_stays(start, clock):
    start(message="Hi")
    clock.advance(30 * DAY - 1)
    run("purge_players")
    assert Message.objects.get().address == "192.0.2.1"
    clock.advance(1)
    run("purge_players")
    assert list(Message.objects.values_list("text", "address")) == [("Hi", None)]
    assert set(Seat.objects.values_list("address", "network")) == {(None, "")}


def test_the_evidence_of_an_open_report_outlives_every_cleanup(start, ann, bob, clock):
    game = ann.do(start(message="Fool"), "report", text="Insult")
    ann.do(game, "abort")
    clock.advance(2 * YEAR)
    run("cleanup")
    report = Report.objects.get()
    assert (report.player_id, report.address, report.chat[0]["text"]) == (bob.id, "192.0.2.1", "Fool")
    assert not Game.objects.exists()


def test_a_long_run_works_in_batches_and_shows_progress(start, ann, monkeypatch, capsys):
    monkeypatch.setattr(retention, "BATCH", 2)
    monkeypatch.setattr(base, "PROGRESS_EVERY", 0)
    for _ in range(3):
        ann.do(start(), "abort")
    assert run("purge_games", "--older-than", "0").splitlines() == [
        "Finished games deleted: 3",
        "Imported games deleted: 0",
    ]
    assert re.findall(r"Finished games: .*? (\d/3)", capsys.readouterr().err)[:2] == ["0/3", "2/3"]


@pytest.mark.parametrize("days", ["-1", "nan", "inf", "soon"])
def test_a_bad_age_is_refused(days):
    with pytest.raises(CommandError, match="not a number of days"):
        run("purge_games", f"--older-than={days}")


def test_check_games_passes_sound_games_of_every_state(start, ann):
    ann.create()
    start("h8")
    ann.do(start("h8 i9"), "resign")
    start("a1 b1 a2 b2 a3 b3 a4 b4 a5")
    start("a1 a1 a1 a1", "battleship", options={"fleet": [1]})
    assert run("check_games") == "Games checked: 5\n"


@pytest.mark.parametrize(
    "damage",
    [
        lambda: Game.objects.update(winner=1),
        lambda: Game.objects.update(reason="resigned"),
        lambda: Move.objects.filter(number=8).delete(),
        lambda: Move.objects.filter(number=1).update(text="a1"),
        lambda: Move.objects.filter(number=1).update(seat=0),
    ],
)
def test_check_games_names_a_game_that_disagrees_with_its_moves(start, damage):
    game = start("a1 b1 a2 b2 a3 b3 a4 b4 a5")
    damage()
    output = StringIO()
    with pytest.raises(CommandError) as failure:
        call_command("check_games", stdout=output)
    assert failure.value.returncode == 1
    assert game["id"] in output.getvalue()
