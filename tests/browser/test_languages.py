from playwright.sync_api import expect

from . import steps, tour
from .steps import BLANK


def test_two_players_in_one_game_each_read_their_own_language_and_can_switch(visitor):
    catalan, japanese = steps.start(visitor(BLANK, locale="ja"), visitor(BLANK, locale="ca"), "battleship")
    for page, fleet in zip((catalan, japanese), tour.FLEETS, strict=True):
        page.keyboard.press("m")
        page.keyboard.insert_text(fleet)
        page.keyboard.press("Enter")
        page.wait_for_selector("#seas")
    steps.play_cell(catalan, "a1")
    expect(catalan.locator("#announcer")).to_contain_text("a1: Tocat!")
    expect(japanese.locator("#announcer")).to_contain_text("命中")

    with catalan.expect_navigation():
        catalan.get_by_role("button", name="Slovenčina").click()
    steps.play_cell(japanese, "j9")
    expect(catalan.locator("#announcer")).to_contain_text("j9: Voda!")
    expect(catalan.locator("html")).to_have_attribute("lang", "sk")
