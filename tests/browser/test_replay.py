import re

import pytest
from playwright.sync_api import expect

from . import steps
from .steps import BLANK


def test_a_lost_game_is_reviewed_and_tried_again_from_the_blunder(visitor, site):
    page, other = visitor(BLANK), site.player()
    you = steps.Sender(page)
    game = steps.begin(you, other, "nim", options={"piles": [10], "max_take": 3})
    steps.exchange(game, you, other, "1 1 1 2 1 3")
    page.goto(steps.address(game))
    page.get_by_role("link", name="Review").click()
    expect(page.locator("#explanation")).to_contain_text("The winning take was 3, leaving 5.")
    page.get_by_role("button", name="Try another move here").click()
    steps.await_turn(page)
    expect(page.locator(".count")).to_have_text("8 jewels left")
    expect(page.locator("#players")).to_contain_text("Computer")


def test_a_pasted_game_is_stepped_through_saved_and_uploaded_again(visitor):
    page = visitor("/records/")
    page.fill("#text", "h8 i9 h8")
    page.click("main .primary")
    expect(page.locator(".errorlist")).to_be_visible()
    page.fill("#text", "1. H8 I9 2. H9 I8")
    page.click("main .primary")
    page.wait_for_url("**/replay/")
    for step, count in (
        (lambda: steps.press(page, "Home ArrowRight"), 1),
        (page.get_by_role("link", name="One move on").click, 2),
        (page.locator("#moves [data-step='4']").click, 4),
        (lambda: page.fill("#slider", "3"), 3),
    ):
        step()
        expect(steps.stones(page)).to_have_count(count)
    expect(page).to_have_url(re.compile(r"\?move=3$"))
    page.reload()
    expect(page.locator(".numbers > :first-child text")).to_have_text(["1", "2", "3"])

    with page.expect_download() as saved:
        page.get_by_role("link", name="SGF").click()
    page.goto("/records/")
    page.set_input_files("#file", saved.value.path())
    page.click("main .primary")
    expect(page.locator("#moves a")).to_contain_text(["h8", "i9", "h9", "i8"])


@pytest.mark.parametrize("script", [True, False], ids=["script", "no script"])
@pytest.mark.parametrize(
    ("kind", "options", "moves", "sentence"),
    [
        ("gomoku", {}, ["h8", "g8", "i8", "h9", "j8", "i10", "k8", "a1", "l8"], "The last chance for"),
        ("nim", {"piles": [13], "max_take": 3}, ["1", "3", "2", "2", "3", "1"], "This deal could not be won"),
        (
            "battleship",
            {"size": 6, "fleet": [2, 1]},
            ["a1-b1 f6", "a1-b1 f6", *["c4", "c4", "a1", "a2", "b1", "a1", "f6", "e3"]],
            "aimed better",
        ),
    ],
    ids=["gomoku", "nim", "battleship"],
)
def test_a_review_begins_with_one_sentence_on_a_phones_first_screen(
    visitor, site, script, kind, options, moves, sentence
):
    page, other = visitor(BLANK, phone=True, java_script_enabled=script), site.player()
    you = steps.Sender(page)
    game = steps.begin(you, other, kind, options=options)
    steps.exchange(game, you, other, moves)
    page.goto(f"{steps.address(game)}replay/")
    # The first Gomoku review waits for the engine to be compiled.
    expect(page.locator("#summary")).to_contain_text(sentence, timeout=300_000)
    expect(page.locator("#summary")).to_be_in_viewport(ratio=1)
    assert not steps.scrolls_sideways(page)
    if kind == "gomoku":
        expect(page.locator("#explanation p").first).to_be_in_viewport(ratio=1)
