import hashlib
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from . import steps
from .steps import BLANK, cell

SMALL = {"size": 6, "fleet": "2 1"}
READY = "[data-do=ready]"


def place(page, *names):
    for name in names:
        cell(page, name).click()
    page.click(READY)
    page.wait_for_selector("#seas")


def pair(visitor, **options):
    """Start a game, and return its two pages by seat. Both have ships on a1-b1 and f6."""
    seats = steps.start(visitor(BLANK), visitor(BLANK), "battleship", **SMALL | options)
    for page in seats:
        place(page, "a1", "f6")
    return seats


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.smoke
def test_two_people_play_to_the_end_with_chat_and_each_browser_checks_the_seals(visitor):
    first, second = pair(visitor)
    steps.say(first, "Good hunting")
    expect(second.locator("#chat")).to_contain_text("Good hunting")
    for mine, theirs in (("a1", "c3"), ("b1", "a1")):
        steps.play_cell(first, mine)
        steps.play_cell(second, theirs)
    expect(first.locator("[data-target] .hull[data-sunk]")).to_have_count(1)
    expect(first.locator("#announcer")).to_contain_text("fired at a1: Hit!")
    steps.play_cell(first, "f6")
    expect(second.locator("#status")).to_contain_text("last turn")
    steps.play_cell(second, "b1")
    expect(steps.headline(first)).to_contain_text("You won")
    expect(second.locator("[data-target] [data-mark=ship]")).to_have_count(1)
    for page in (first, second):
        expect(page.locator("#fair-verdict")).to_have_attribute("data-state", "held")


def test_the_check_fails_if_the_revealed_fleet_was_tampered_with(visitor, site):
    first, second = pair(visitor)
    steps.play_cell(first, "c3")
    second.click("#resign summary")
    second.click("[value=resign]")
    verdict = first.locator("#fair-verdict")
    expect(verdict).to_have_attribute("data-state", "held")

    # Move a ship in the database. The server's record is then consistent, and only the browser remembers the
    # original commitment.
    (database,) = site.folder.glob("data/*.sqlite3")
    with closing(sqlite3.connect(database, timeout=20)) as connection, connection:
        moved = "UPDATE battleship_fleet SET ships = 'a1-b1 e6' WHERE game_id = ? AND seat = 1"
        connection.execute(moved, [first.url.split("/")[-2]])
    first.reload()
    expect(verdict).to_contain_text("the check failed")

    first.evaluate("localStorage.clear()")
    first.reload()
    expect(verdict).to_contain_text("did not see them before the first shot")


def test_the_pages_own_sha256_is_right_at_every_length_of_padding(visitor):
    page = visitor(BLANK)
    steps.create(page, "battleship")
    texts = ["é" + "a1-d1 " * 40, *("x" * length for length in range(130))]
    script = """async (texts) => {
        const { sha256 } = await import(new URL("sha256.js", document.querySelector("[src*=fair-play]").src));
        return texts.map(sha256);
    }"""
    assert page.evaluate(script, texts) == [hashlib.sha256(text.encode()).hexdigest() for text in texts]


def test_a_fleet_is_placed_by_dragging(visitor):
    page = visitor(BLANK)
    steps.create(page, "battleship", size=6, fleet="3 1", touching=False)

    def drag(start, name):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*centre(cell(page, name)), steps=3)
        page.mouse.up()

    drag(centre(page.locator(".dock [data-length='3'] svg")), "c2")
    expect(page.locator(READY)).to_have_attribute("value", "b2-d2")
    drag(centre(page.locator(".dock [data-length='1'] svg")), "e3")
    expect(page.locator("[data-complaint]")).to_have_text("That ship does not fit there.")
    drag(centre(cell(page, "b2")), "f5")
    drag(centre(page.locator(".dock [data-length='1'] svg")), "a1")
    page.reload()
    expect(page.locator(READY)).to_have_attribute("value", "d5-f5 a1")
    page.click("[data-do=clear]")
    expect(page.locator(READY)).to_be_disabled()
    page.click("[data-do=random]")
    page.click(READY)
    expect(page.locator("[data-own] [data-mark=ship]")).to_have_count(4)


def test_a_game_is_finished_by_keyboard_alone(visitor):
    page = visitor(BLANK)
    steps.create(page, "battleship", opponent="computer", shots=1, **SMALL)

    steps.tab_to(page, ".row > button")
    for key in ("r", "Enter", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    steps.tab_to(page, ".grid > .vessel")
    page.keyboard.press("ArrowUp")
    expect(page.locator(READY)).to_have_attribute("value", "d3-d4 c4")
    steps.tab_to(page, READY)
    page.keyboard.press("Enter")
    expect(cell(page, "d4")).to_be_focused()
    steps.await_turn(page)
    page.keyboard.press("f")
    expect(page.locator("#reader")).to_contain_text("Cutter, 2 cells ×1; Launch, 1 cell ×1")
    expect(page.locator("#reader")).to_contain_text("Cutter d3-d4. Launch c4.")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("The shots are spent")
    expect(page.locator("[data-target] [data-result]")).to_contain_text("e4")


def test_a_game_of_salvos_is_finished_by_touch_on_a_phone(visitor):
    phone, other = steps.start(
        visitor(BLANK), visitor(BLANK, phone=True), "battleship", volley="salvo", **SMALL
    )
    for name in ("a1", "a1", "f6"):
        phone.touchscreen.tap(*centre(cell(phone, name)))
    expect(phone.locator(READY)).to_have_attribute("value", "a1-a2 f6")
    assert not steps.scrolls_sideways(phone)
    phone.tap(READY)
    place(other, "a1", "f6")
    for mine, theirs in (("c3 a1 b1", "c3 c4"), ("f6 e5", "d3")):
        phone.wait_for_selector("[data-salvo]")
        for name in mine.split():
            cell(phone, name).tap()
        phone.tap("#fire")
        steps.await_turn(other)
        for name in theirs.split():
            cell(other, name).click()
        if " " in theirs:
            other.click("#fire")
        expect(phone.locator(f"[data-own] [data-cell={name}]")).to_have_attribute("data-mark", "water last")
    expect(steps.headline(phone)).to_contain_text("You won")
    expect(cell(phone, "c3")).not_to_have_attribute("data-mark", "water")
    assert not steps.scrolls_sideways(phone)


def test_a_game_is_finished_without_javascript(visitor):
    people = visitor(java_script_enabled=False), visitor(java_script_enabled=False)
    first, second = steps.start(*people, "battleship", volley="salvo", size=6, fleet="2 1")
    first.click("noscript .primary")
    first.wait_for_selector("#seas")
    second.fill("#fleet", "a1-b1 f6")
    second.press("#fleet", "Enter")
    second.wait_for_selector("#seas")
    steps.await_turn(first)
    spare = [f"{column}{row}" for column in "cd" for row in range(1, 7)]
    own = {it.get_attribute("data-cell") for it in first.locator("[data-own] [data-mark=ship]").all()}
    misses = [name for name in spare if name not in own]
    for page, salvo in ((first, "a1 b1"), (second, " ".join(misses[:2])), (first, "f6 f5")):
        page.fill(".tally input", salvo)
        page.click(".tally noscript button")
        page.wait_for_selector(f"[value={salvo[:2]}][data-mark]")
    steps.await_turn(second)
    cell(second, misses[2]).click()
    expect(steps.headline(second)).to_contain_text("You lost")
