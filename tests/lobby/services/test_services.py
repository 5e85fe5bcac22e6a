import re
from datetime import timedelta
from random import Random

import pytest

from lobby import actions, services, signals
from lobby.actions.moderation import Moderator
from lobby.games import kinds
from lobby.jobs import audit
from lobby.jobs.registry import all_jobs
from lobby.models import Game, Player, RatingChange
from lobby.play import downtime, snapshots
from lobby.rendering import updates
from lobby.rendering.game_page import GamePage
from lobby.rules import Outcome, Refusal
from tests.support.api import WON, refusal, sweep

EVENT = services.EventRules("/event/", first_move_limit=30, max_length=600)


@pytest.fixture
def players(ann, bob):
    return [Player.objects.get(pk=it.id) for it in (ann, bob)]


def outcome_of(game):
    assert audit.find_inconsistency(game.pk) is None
    return services.outcomes([game.pk])[game.pk]


def test_start_game_ignores_the_caps(players, settings):
    settings.PARLOUR_MAX_GAMES = settings.PARLOUR_MAX_GAMES_PER_PLAYER = 1
    games = [services.start_game("nim", players) for _ in range(3)]
    assert [services.read_game(it.pk, players[1]).seat for it in games] == [1, 1, 1]


def test_the_same_seed_gives_the_same_deal(players):
    def deal(seed):
        return services.read_game(services.start_game("nim", players, seed=seed).pk, players[0]).options

    first = [deal(seed) for seed in "abcde"]
    assert first == [deal(seed) for seed in "abcde"]
    assert any(options != first[0] for options in first)


def test_a_deleted_player_is_not_seated(players):
    Player.objects.filter(pk=players[0].pk).update(is_deleted=True)
    assert services.unseatable(players) == {players[0].pk}
    with pytest.raises(Refusal, check=lambda error: error.code == "not_allowed"):
        services.start_game("nim", players)


def test_an_event_game_has_no_abort_takeback_hint_or_rematch(players, ann):
    game = {"id": services.start_game("gomoku", [players[0], services.Computer()], event=EVENT).pk}
    assert ann.act(game, "hint").status_code == 409
    ann.do(game, "move", move="h8")
    for action in ("abort", "offer_takeback"):
        assert refusal(ann.act(game, action)) == (409, "not_allowed")
    ann.do(game, "resign")
    assert refusal(ann.act(game, "offer_rematch")) == (409, "not_allowed")


@pytest.mark.parametrize("control", [None, services.TimeControl(600, 0), services.TimeControl(20, 0)])
@pytest.mark.parametrize("absent", [0, 1])
def test_a_missed_first_move_forfeits(players, clock, absent, control):
    game = services.start_game("gomoku", players, time_control=control, event=EVENT)
    if absent:
        actions.play(game.pk, players[0], "h8")
    clock.advance(19)
    assert sweep() == []
    clock.advance(11)
    sweep()
    assert outcome_of(game) == Outcome(1 - absent, "abandoned")


def test_the_first_move_limit_ends_with_the_first_move(players, clock):
    game = services.start_game("gomoku", players, event=EVENT)
    actions.play(game.pk, players[0], "h8")
    actions.play(game.pk, players[1], "h9")
    clock.advance(100)
    assert sweep() == []


def test_a_game_that_neither_player_sets_up_is_aborted(players, clock):
    game = services.start_game("battleship", players, event=EVENT)
    clock.advance(179)
    assert sweep() == []
    clock.advance(1)
    sweep()
    assert outcome_of(game) == Outcome(None, "aborted")


def test_the_first_move_limit_is_counted_down_for_each_seat_and_then_goes(players, clock):
    game = services.start_game("gomoku", players, time_control=services.TimeControl(120, 0), event=EVENT)
    pages = [GamePage(snapshots.load(game.pk), 1, "")]
    for player, move in zip(players, ["h8", "h9"], strict=True):
        clock.advance(5)
        pages.append(GamePage(actions.play(game.pk, player, move), 1, ""))
    frames = [updates.whole(pages[0]), *map(updates.between, pages, pages[1:])]
    shown = [re.findall(r'data-seconds="(\d+).00" data-running', it["parts"]["status"]) for it in frames]
    assert shown == [["30"], ["30"], []]


def test_a_missed_first_move_is_explained_as_such(players, clock):
    game = services.start_game("gomoku", players, event=EVENT)
    clock.advance(30)
    sweep()
    assert GamePage(snapshots.load(game.pk), 0, "").headline.detail == "You did not move in time."


def test_downtime_extends_a_games_greatest_length(players, clock):
    game = services.start_game("gomoku", players, event=services.EventRules("/event/", max_length=100))
    (job,) = [job for job in all_jobs() if job.name == "lobby.stop_long_games"]
    downtime.beat()
    clock.advance(420)
    job.work()
    assert outcome_of(game) is None
    assert Game.objects.get().ends_by == clock.now + timedelta(seconds=100)


@pytest.mark.parametrize("rated", [True, False])
def test_an_awarded_game_gives_its_reason_and_can_be_left_unrated(players, rated):
    game = services.start_game("gomoku", players, rated=True)
    for player, move in zip(players, ["h8", "h9"], strict=True):
        actions.play(game.pk, player, move)
    services.end_game(game.pk, 0, rated=rated, note="The hall closed.")
    assert RatingChange.objects.exists() == Game.objects.get().rated == rated
    assert GamePage(snapshots.load(game.pk), 1, "").headline.detail == "The hall closed."


def test_a_name_in_an_event_stays_until_it_is_changed_or_a_moderator_resets_it(players):
    def names():
        return GamePage(snapshots.load(game.pk), None, "").board.names

    game = services.start_game("nim", players, event=services.EventRules("/event/", names=["Amira", ""]))
    services.rename_player(players[0], "Ben")
    assert names() == ["Amira", players[1].name]
    services.rename_in_games([game.pk], players[0].pk, "Amira K")
    assert names()[0] == "Amira K"
    Moderator("mod", "Rude").reset_name(players[0])
    assert names()[0] == players[0].name != "Ben"


def test_a_game_is_drawn_at_its_greatest_length(players, clock):
    game = services.start_game("gomoku", players, event=services.EventRules("/event/", max_length=100))
    (job,) = [job for job in all_jobs() if job.name == "lobby.stop_long_games"]
    clock.advance(99)
    job.work()
    assert outcome_of(game) is None
    clock.advance(1)
    job.work()
    assert outcome_of(game) == Outcome(None, "stopped")


def test_ending_a_game_keeps_an_earlier_result(players):
    game = services.start_game("gomoku", players)
    assert services.end_game(game.pk, 1) == Outcome(1, "awarded")
    assert services.annul_game(game.pk) == outcome_of(game) == Outcome(1, "awarded")
    Game.objects.all().delete()
    assert services.end_game(game.pk, 0) is None


def test_the_last_move_is_signalled_before_the_result(start):
    sent, watched = (
        [],
        {signals.game_started: "start", signals.move_made: "move", signals.game_finished: "end"},
    )

    def record(signal, **arguments):
        sent.append(watched[signal])

    for signal in watched:
        signal.connect(record)
    try:
        start(WON)
    finally:
        for signal in watched:
            signal.disconnect(record)
    assert sent == ["start", *["move"] * 9, "end"]


def test_a_small_board_and_a_read_game_hold_no_secret(players):
    boards = set()
    for _twin in range(3):
        game = services.start_game("battleship", [players[0], services.Computer()])
        assert services.read_game(game.pk, players[0]).moves == []
        services.end_game(game.pk, 0)
        assert services.read_game(game.pk, players[0]).moves
        # Battleship's commitments differ between games, and are public, so they are left out.
        boards.add(re.sub(f"{game.pk}|[0-9a-f]{{64}}", "", services.draw_small_board(game.pk)))
    assert len(boards) == 1


@pytest.mark.parametrize("name", kinds)
def test_any_kinds_position_can_be_drawn_without_a_query(name, django_assert_num_queries):
    options = kinds[name].options.read({}).dealt(Random(1))
    position = options.start()
    while position.in_setup():
        seat = position.to_act()[0]
        position = position.apply(
            seat, kinds[name].levels[0].choose(options, position.view(seat, over=False), seat, Random(1))
        )
    with django_assert_num_queries(0):
        drawn = [
            services.draw_position(kinds[name], options, position, you=0, playable=it) for it in (False, True)
        ]
    assert "<" in drawn[0]
    assert drawn[0] != drawn[1]


@pytest.mark.parametrize("kind", ["gomoku", "nim", "battleship"])
def test_small_boards_on_one_page_share_no_id(players, kind):
    page = "".join(services.draw_small_board(services.start_game(kind, players).pk) for _ in range(2))
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(set(ids)) == len(ids) > 0
    assert set(re.findall(r'aria-labelledby="([^"]+)"', page)) <= set(ids)
