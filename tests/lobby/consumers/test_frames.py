"""What a game's sockets are sent."""

import json
import re
from contextlib import contextmanager
from random import Random
from unittest.mock import patch

import pytest
from django.template.base import Template

from lobby import actions
from lobby.consumers import frames
from lobby.consumers.frames import ApiFrameBuilder, PageFrameBuilder
from lobby.core.clocks import TimeControl
from lobby.games import kinds
from lobby.models import PRESENT_FOR, Player
from lobby.play import snapshots
from lobby.rendering import game_page, updates
from tests.battleship import test_contract as battleship
from tests.battleship.games import FLEET, SMALL
from tests.gomoku import test_contract as gomoku
from tests.nim import test_contract as nim
from tests.support import patterns
from tests.support.api import WON

ORIGIN = "http://testserver"
RAPID = TimeControl(1200, 10)
CONTRACTS = {"gomoku": gomoku.TestGomoku(), "battleship": battleship.TestBattleship(), "nim": nim.TestNim()}


class Page:
    """Builds the frames for the socket of a page that has just been loaded."""

    def __init__(self, game, you, language="en"):
        self.id, self.you = game["id"], you
        state = game_page.render(snapshots.load(self.id), you, ORIGIN).state
        self.builder = PageFrameBuilder(ORIGIN, language, f"state={state}".encode())

    def text(self, snapshot=None):
        return self.builder.game(snapshot or snapshots.load(self.id), self.you, {})

    def frame(self):
        return json.loads(self.text() or "null")


def opened(*args, **kwargs):
    page = Page(*args, **kwargs)
    page.text()
    return page


@contextmanager
def counting(owner, name):
    with patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as counted:
        yield counted


def random_game(kind, options, seed=1, time_control=RAPID):
    """Play a random game, and return its snapshot at the start and after each move."""
    players = [actions.create_player()[0] for _seat in (0, 1)]
    terms = actions.Terms(kind, options, time_control=time_control)
    stages = [actions.join(actions.create_game(players[1], terms).game.id, players[0])]
    *_earlier, (moves, _end) = CONTRACTS[kind]._random_game(stages[0].options, Random(seed))
    for seat, move in moves:
        stages.append(actions.play(stages[0].game.id, players[seat], move))
    return stages


def frames_of(stages, you, language="en"):
    builder = PageFrameBuilder(ORIGIN, language, b"state=")
    return [builder.game(snapshot, you, {}) for snapshot in stages]


@pytest.mark.parametrize("you", [0, 1, None])
def test_a_page_that_is_current_is_sent_nothing(start, you):
    page = Page(start("h8 h9"), you)
    with counting(Template, "render") as rendered:
        assert page.text() is None
    assert rendered.call_count == 0


def test_a_page_that_is_behind_or_of_another_seat_is_sent_everything(start, ann):
    game = start("h8 h9")
    behind, reseated = Page(game, 1), Page(game, None)
    reseated.you = 1
    assert reseated.frame()["parts"].keys() >= {"board", "chat"}
    ann.do(game, "move", move="a1")
    frame = behind.frame()
    assert frame["parts"] == game_page.render(snapshots.load(game["id"]), 1, ORIGIN).parts
    assert "after" not in frame


def test_a_page_that_missed_only_its_opponents_arrival_is_not_sent_the_board(start, ann, bob):
    page = Page(start("h8 h9"), 1)
    ann.connect()
    bob.connect()
    parts = page.frame()["parts"]
    assert 'data-presence="connected"' in parts["who_0"]
    assert "board" not in parts


def test_a_pages_state_changes_when_an_opponent_without_a_socket_stops_asking(start, clock):
    game = start("h8 h9")
    clock.advance(15)
    before = game_page.render(snapshots.load(game["id"]), 0, ORIGIN).state
    clock.advance(PRESENT_FOR.total_seconds())
    assert game_page.render(snapshots.load(game["id"]), 0, ORIGIN).state != before


def test_chat_sends_the_chat_alone_and_a_watcher_none_of_it(start, ann):
    game = start("h8 h9", watchable=True)
    player, watcher = opened(game, 1), opened(game, None)
    ann.do(game, "chat", text="hello")
    assert player.frame()["parts"].keys() == {"chat"}
    assert watcher.frame()["parts"] == {}


def test_a_winning_move_marks_its_line_without_drawing_the_board(start, ann):
    game = start(WON[:-3])
    page = opened(game, 1)
    ann.do(game, "move", move="e1")
    frame = page.frame()
    assert "You lost" in frame["parts"]["status"]
    assert "board" not in frame["parts"]
    assert frame["marks"][".grid"]["a1"] == "black wins"


def test_a_kind_without_board_changes_has_its_board_drawn_again(start, ann):
    game = start("1 1 1 1", kind="race")
    page = opened(game, 1)
    ann.do(game, "move", move="2")
    frame = page.frame()
    assert (frame["type"], updates.MoveValues(*frame["values"]).mood) == ("move", "yours")
    assert frame["parts"] == {"board": game_page.render(snapshots.load(game["id"]), 1, ORIGIN).parts["board"]}


def test_a_new_name_reaches_the_page_with_the_next_move(start, ann):
    game = start("h8 h9 h10 h11")
    page = opened(game, 1)
    Player.objects.filter(pk=ann.id).update(name="Anna")
    ann.do(game, "move", move="a1")
    assert "Anna" in page.frame()["parts"]["who_0"]


@pytest.mark.parametrize("language", ["en", "ca", "ja", "sk"])
def test_a_gomoku_move_is_under_300_bytes(language):
    stages = random_game("gomoku", {"size": 9})
    for you in (0, 1, None):
        # Each player's first move also changes the buttons, and the last ends the game.
        assert max(len(text.encode()) for text in frames_of(stages, you, language)[3:-1]) < 300


VARIANTS = [
    ("gomoku", {"size": 9, "rule": "renju"}),
    ("nim", {"piles": [9, 12], "max_take": 3}),
    ("battleship", SMALL | {"fleet": [3, 2, 1], "touching": False, "shots": 20}),
    ("battleship", SMALL | {"fleet": [3, 2, 1], "volley": "salvo", "shots": None}),
]


@pytest.mark.parametrize(("kind", "options"), VARIANTS)
def test_an_ordinary_move_renders_no_template(kind, options):
    # Battleship's last turn takes away a button.
    stages = random_game(kind, options)[2:-2]
    assert len(stages) > 3
    for you in (0, 1, None):
        builder = PageFrameBuilder(ORIGIN, "en", b"state=")
        builder.game(stages[0], you, {})
        with counting(Template, "render") as rendered:
            assert {json.loads(builder.game(it, you, {}))["type"] for it in stages[1:]} == {"move"}
        assert rendered.call_count == 0


@pytest.mark.parametrize(
    ("kind", "options"),
    [*VARIANTS, ("gomoku", {"size": 9, "opening": "swap2"}), ("battleship", SMALL | {"volley": "again"})],
)
@pytest.mark.parametrize("clock_terms", [RAPID, None])
def test_each_moves_frame_gives_every_part_that_a_fresh_load_has(kind, options, clock_terms):
    """The board's edits and the clocks' faces are left to tests/browser, since a script draws them."""

    def comparable(parts):
        return {name: re.sub(r">[\d:]+</span>$", "></span>", it) for name, it in parts.items()} | {
            "board": ""
        }

    stages = random_game(kind, options, time_control=clock_terms)
    for you in (0, 1, None):
        shown, given = game_page.render(stages[0], you, ORIGIN).parts, updates.patterns(stages[0], you)
        for snapshot, text in zip(stages[1:], frames_of(stages, you)[1:], strict=True):
            frame, fresh = json.loads(text), game_page.render(snapshot, you, ORIGIN)
            if "values" in frame:
                frame["title"], parts, item = patterns.fill(given, frame, shown["moves"].count("<li>") + 1)
                shown |= parts | {"moves": shown["moves"] + item}
            shown |= frame.get("parts", {})
            assert (frame["title"], comparable(shown)) == (fresh.title, comparable(fresh.parts))


def test_against_the_computer_a_move_renders_only_the_buttons(ann):
    game = ann.create("gomoku", opponent="computer")
    you, cells = game["you"], iter(["a1", "c1", "e1", "g1", "i1", "k1"])

    def move():
        (seat,) = ann.state(game)["to_act"]
        actions.play(game["id"], Player.objects.get(pk=ann.id) if seat == you else None, next(cells))

    move(), move()
    page = opened(game, you)
    for _turn in (0, 1):
        move()
        with counting(Template, "render") as rendered:
            frame = page.frame()
        assert (list(frame["parts"]), rendered.call_count) == (["controls"], 1)
        assert ("aria-disabled" in frame["parts"]["controls"]) == (frame["acting"] != [you])


def test_games_that_differ_only_in_ships_not_yet_hit_give_the_same_events(ann, bob):
    def seen(hidden):
        game = ann.join(bob.create("battleship", options=SMALL, watchable=True))
        ann.do(game, "move", move=FLEET)
        bob.do(game, "move", move=hidden)
        pages, texts = [opened(game, 0), opened(game, None)], []
        for player, move in [(ann, "a1"), (bob, "a1"), (ann, "e5"), (bob, "b1"), (ann, "c3")]:
            player.do(game, "move", move=move)
            texts += [page.text() for page in pages]
        return texts

    first = seen("a1-b1 f6")
    assert all('"type":"move"' in text for text in first)
    assert first == seen("a1-a2 d2")


def test_200_watchers_share_one_frame_for_each_language(start, ann):
    game = start("1 1 1 1", kind="race", watchable=True)
    languages = ["en", "ja"] * 100
    builders = [PageFrameBuilder(ORIGIN, it, b"state=") for it in languages]
    builders += [ApiFrameBuilder(it) for it in languages]
    snapshot, cache = snapshots.load(game["id"]), {}
    for builder in builders:
        builder.game(snapshot, None, cache)
    ann.do(game, "move", move="2")
    snapshot, cache = snapshots.load(game["id"]), {}
    with (
        counting(type(kinds["race"]), "draw") as drawn,
        patch.object(frames, "to_json", wraps=frames.to_json) as dumped,
    ):
        texts = [builder.game(snapshot, None, cache) for builder in builders]
    assert (drawn.call_count, dumped.call_count) == (2, 4)
    assert [text.count("Bob to move") for text in texts[:200]] == [1, 0] * 100
