"""A move is played only in the position that its player saw, and looking back loses nothing."""

import pytest
from playwright.sync_api import expect

from tests.support.servers import eventually

from . import steps
from .steps import BLANK, cell
from .test_connection import Line
from .test_surprises import centre

SALVO = {"volley": "salvo", "size": 6, "fleet": [2, 1]}
FLEETS = ["a1-b1 f6"] * 2
#: For each kind: its options, moves after which seat 0 is to move, one more move by each seat, and a button's
#: selector.
GAMES = {
    "gomoku": ({}, ["h8", "h9"], ["i8", "i9"], "#board [value=c3]"),
    "battleship": ({"size": 6, "fleet": [2, 1]}, [*FLEETS, "d4", "d4"], ["e2", "e2"], "#board [value=c3]"),
    "nim": ({"piles": [20], "max_take": 3}, ["1", "1"], ["1", "1"], ".takes [value='2']"),
}


def open_game(page, other, kind, options, moves):
    you = steps.Sender(page)
    game = steps.begin(you, other, kind, options=options)
    steps.exchange(game, you, other, moves)
    page.goto(steps.address(game))
    return you, game


def look_back(page):
    page.click("[data-go='-1']")
    page.wait_for_selector("#board[data-earlier]")


def expect_moves(page, count):
    """Assert how many moves the page lists, once every move that it sent has been answered.

    It sends a chat message and waits for it, since the socket answers in order.
    """
    steps.say(page, "Hello")
    assert page.locator("#moves li").count() == count


@pytest.mark.parametrize("kind", GAMES)
def test_a_tap_on_an_earlier_position_or_out_of_turn_plays_nothing(visitor, site, kind):
    options, moves, (yours, theirs), button = GAMES[kind]
    page, other = visitor(), site.player()
    line = Line(page)
    you, game = open_game(page, other, kind, options, moves)
    look_back(page)
    page.mouse.dblclick(*centre(page.locator(button)))
    expect(page.locator("#board[data-earlier]")).to_have_count(0)
    expect_moves(page, 2)

    you.act(game, "move", move=yours)
    expect(page.locator(".status")).to_have_attribute("data-mood", "theirs")
    line.cut()
    other.act(game, "move", move=theirs)
    page.locator(button).dispatch_event("click")
    expect(page.locator("#refusal")).to_contain_text("not your turn")
    line.mend()
    steps.await_turn(page)
    expect_moves(page, 4)


def test_returning_to_the_game_needs_no_server_and_outlasts_a_reload(visitor, site):
    page, other = visitor(), site.player()
    line = Line(page)
    you, game = open_game(page, other, "gomoku", {}, "h8 h9 i8")
    page.goto(steps.address(game) + "?at=1")
    other.act(game, "move", move="i9")
    you.act(game, "move", move="j8")
    expect(page.locator("#moves li")).to_have_count(5)
    expect(steps.stones(page)).to_have_count(1)
    line.cut()
    page.click("#to-present")
    expect(steps.stones(page)).to_have_count(5)
    page.reload()
    expect(steps.stones(page)).to_have_count(5)


def test_a_typed_move_waits_until_the_present_position_has_been_seen(visitor, site):
    page = visitor()
    open_game(page, site.player(), "gomoku", {}, "h8 h9")
    look_back(page)
    steps.press(page, "m c 3 Enter")
    expect(steps.stones(page)).to_have_count(2)
    expect_moves(page, 2)
    page.press("#typed-move", "Enter")
    expect(steps.stones(page)).to_have_count(3)


def test_ticked_fifth_moves_survive_a_look_at_an_earlier_position(visitor, site):
    page = visitor()
    open_game(page, site.player(), "gomoku", {"rule": "renju", "opening": "taraguchi10"}, "h8 h9 h10 h7")
    expect(page.get_by_text("marked square")).to_be_visible()
    page.check("#offering")
    expect(page.get_by_text("marked square")).to_be_hidden()
    for name in ("i9", "i8"):
        page.check(f"#fifths [value={name}]")
    look_back(page)
    page.click("#to-present")
    expect(page.locator("#offer")).to_contain_text("2/10")
    expect(page.locator("#fifths :checked:visible")).to_have_count(2)


def test_a_salvos_cells_survive_a_look_at_an_earlier_position(visitor, site):
    page = visitor()
    open_game(page, site.player(), "battleship", SALVO, [*FLEETS, "d4 d5", "d4 d5"])
    cell(page, "c3").click()
    look_back(page)
    page.click("#to-present")
    expect(cell(page, "c3")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#fire")).to_contain_text("1/2")


def test_a_tap_that_only_drafts_asks_for_no_second_tap(visitor, site):
    page, other = visitor(phone=True, viewport={"width": 667, "height": 331}), site.player()
    you, game = open_game(page, other, "battleship", {"volley": "salvo"}, [])
    assert cell(page, "c3").bounding_box()["width"] < 30
    cell(page, "c3").tap()
    expect(page.locator(".grid > .vessel:visible")).to_have_count(1)
    assert not page.get_attribute("#board", "data-aim")
    steps.exchange(game, you, other, ["a1-d1 c4-c7 f3-h3 e9-g9 j5-j7 a9 f6 h6 j1 j10"] * 2)
    page.tap("[data-salvo] [value=c3]")
    expect(cell(page, "c3")).to_have_attribute("aria-pressed", "true")
    assert not page.get_attribute("#board", "data-aim")


@pytest.mark.parametrize("closed", ["offering tab", "other tab", "other device"])
def test_a_rematch_offer_stands_until_its_makers_last_tab_is_left(visitor, site, closed):
    page, other = visitor(BLANK), site.player()
    you = steps.Sender(page)
    game = steps.begin(you, other, "nim", time_control={"initial": 600, "increment": 5})
    you.act(game, "abort")
    is_apart = closed == "other device"
    twin = visitor(storage_state=page.context.storage_state()) if is_apart else page.context.new_page()
    for tab in (page, twin):
        tab.add_init_script("""
            const send = navigator.sendBeacon.bind(navigator);
            navigator.sendBeacon = (...all) => (sessionStorage.hasSent = send(...all));
        """)
        tab.goto(steps.address(game))
    page.click("[value=offer_rematch]")
    for tab in (page, twin):
        expect(tab.locator("#offer")).to_be_visible()
    first, last = (page, twin) if closed == "offering tab" else (twin, page)
    first.goto("/privacy/")
    assert first.evaluate("sessionStorage.hasSent") is None
    assert other.state(game)["offer"]
    last.goto("/privacy/")
    eventually(lambda: other.state(game)["offer"] is None)


def test_sound_is_started_during_a_tap_as_safari_requires(visitor, site):
    page = visitor(phone=True)
    page.add_init_script("""
        window.madeDuring = [];
        window.AudioContext = class extends AudioContext {
            constructor() { super(); madeDuring.push(window.event?.type); }
        };
    """)
    open_game(page, site.player(), "gomoku", {}, "h8 h9")
    steps.headline(page).tap()
    assert page.evaluate("madeDuring") == ["touchend"]
