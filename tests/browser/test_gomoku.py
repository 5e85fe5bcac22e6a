import re

import pytest
from playwright.sync_api import expect

from . import steps
from .steps import BLANK, cell

TINY = {"size": 3, "line": 3}


def drawn_on(locator):
    return locator.evaluate("it => getComputedStyle(it, '::before').content") != "none"


@pytest.mark.smoke
def test_two_people_play_to_the_end_with_chat_and_then_a_rematch(visitor):
    black, white = steps.start(visitor(BLANK), visitor(BLANK), "gomoku")
    steps.say(black, "Hello")
    expect(white.locator(".log")).to_contain_text("Hello")
    expect(black).to_have_title("● Your turn · Gomoku")
    cell(white, "a1").click()
    expect(white.locator("#refusal")).to_contain_text("not your turn")
    cell(black, "d8").hover()
    assert drawn_on(cell(black, "d8"))

    white.fill("#text", "half a thou")
    steps.play_cell(black, "d8")
    steps.await_turn(white)
    expect(white.locator("#text")).to_be_focused()
    expect(white.locator("#text")).to_have_value("half a thou")

    for theirs, mine in (("a1", "e8"), ("a2", "f8"), ("a3", "g8"), ("a4", "h8")):
        steps.play_cell(white, theirs)
        steps.play_cell(black, mine)
    expect(steps.headline(black)).to_contain_text("You won")
    expect(steps.headline(white)).to_contain_text("You lost")
    expect(white.locator("[data-mark~=wins]")).to_have_count(5)

    white.dblclick("[value=offer_rematch]")
    black.click("[value=accept]")
    steps.await_turn(white)
    expect(black.locator("#score")).to_contain_text("1 – 0")


def test_a_game_is_finished_by_keyboard_alone_and_read_out(visitor, site):
    page, other = visitor(BLANK), site.player("Wren")
    game = steps.sit_down(page, other, "gomoku", options=TINY, time_control={"per_move": 7200})
    steps.tab_to(page, ".row > button")
    expect(page.locator(".row > button:not([tabindex='-1'])")).to_have_count(1)
    steps.press(page, "ArrowLeft Enter")
    expect(page.locator("#announcer")).to_have_text("You played a2. Wren to move")
    other.act(game, "move", move="a1")
    expect(page.locator("#announcer")).to_have_text("Wren played a1. Your turn")
    for keys, words in {
        "w": "a2, black",
        "ArrowDown w": "a1, white, last move",
        "l": "Wren played a1.",
        "c": re.compile(r"Quiet Heron \d:\d\d:\d\d; Wren \d:\d\d:\d\d"),
    }.items():
        steps.press(page, keys)
        expect(page.locator("#reader")).to_have_text(words)

    steps.press(page, "t h i Enter")
    expect(page.locator(".log")).to_contain_text("hi")
    steps.press(page, "Escape ArrowUp ArrowRight Space")
    expect(steps.stones(page)).to_have_count(3)
    other.act(game, "move", move="b1")
    steps.await_turn(page)
    steps.press(page, "m C 2 Enter")
    expect(page.locator("#announcer")).to_contain_text("You played c2. You won.")
    expect(page.locator("#board [aria-live], #board [role=status], #status [aria-live]")).to_have_count(0)


def test_on_a_phone_a_tap_aims_and_a_second_plays_until_that_is_turned_off(visitor, site):
    page, other = visitor(BLANK, phone=True), site.player()
    game = steps.sit_down(page, other, "gomoku", options={"line": 3})
    for name in ("g7", "h8"):
        cell(page, name).tap()
    expect(page.locator("[data-aimed]")).to_have_attribute("value", "h8")
    assert drawn_on(cell(page, "h8"))
    assert other.state(game)["to_act"] == [0]
    cell(page, "h8").tap()
    expect(steps.stones(page)).to_have_count(1)
    expect(page.locator("#text")).not_to_be_focused()

    page.get_by_text("Settings", exact=True).tap()
    page.tap("[value=one-tap]")
    page.reload()
    for count, (theirs, mine) in enumerate((("a1", "h9"), ("a2", "h10")), 1):
        other.act(game, "move", move=theirs)
        steps.await_turn(page)
        cell(page, mine).tap()
        expect(steps.stones(page)).to_have_count(2 * count + 1)
    expect(steps.headline(page)).to_contain_text("You won")


def test_a_game_is_finished_without_javascript_and_with_chat(visitor, site):
    page, other = visitor(BLANK, java_script_enabled=False), site.player()
    game = steps.sit_down(page, other, "gomoku", options=TINY)
    steps.play_cell(page, "a1")
    page.click(".write")
    page.wait_for_url("**/?write#text")
    assert 'http-equiv="refresh"' not in page.content()
    page.fill("#text", "No scripts here")
    page.press("#text", "Enter")
    expect(page.locator(".log")).to_contain_text("No scripts here")
    other.act(game, "chat", text="Fine by me")
    other.act(game, "move", move="a2")
    expect(page.locator(".log")).to_contain_text("Fine by me")
    steps.play_cell(page, "b1")
    other.act(game, "move", move="b2")
    steps.play_cell(page, "c1")
    expect(steps.headline(page)).to_contain_text("You won")


def test_the_paper_look_applies_at_once_and_is_remembered(visitor, site):
    page = visitor(BLANK)
    steps.sit_down(page, site.player(), "gomoku")
    steps.play_cell(page, "h8")
    page.get_by_text("Settings", exact=True).click()
    page.check("[value=paper]")
    for _load in range(2):
        assert "cross.svg" in cell(page, "h8").evaluate(
            "it => getComputedStyle(it, '::before').backgroundImage"
        )
        page.reload()


def test_a_stone_lands_without_motion_for_whoever_asks(visitor, site):
    page = visitor(BLANK)
    steps.sit_down(page, site.player(), "gomoku")
    steps.play_cell(page, "h8")
    for motion, animation in (("no-preference", "stone-lands"), ("reduce", "none")):
        page.emulate_media(reduced_motion=motion)
        assert cell(page, "h8").evaluate("it => getComputedStyle(it, '::before').animationName") == animation


def test_the_computer_is_one_click_away_and_gives_a_hint_and_a_takeback(visitor):
    page = visitor()
    page.click("[action='/gomoku/'] [value=computer]")
    page.wait_for_url("/gomoku/*/")
    steps.play_cell(page, "h8")
    expect(steps.stones(page)).to_have_count(2)
    page.click("#hint")
    expect(page.locator("[data-advised]")).to_have_count(1)
    page.click("#takeback")
    expect(page.locator("#board [data-mark], [data-advised]")).to_have_count(0)
