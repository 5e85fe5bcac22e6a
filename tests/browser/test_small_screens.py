"""What must be in sight on a phone, upright or sideways."""

import pytest
from playwright.sync_api import expect

from . import steps, tour
from .steps import BLANK
from .test_unmeant_moves import open_game

SIDEWAYS = [(915, 356), (932, 380), (844, 340), (667, 331)]


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})


@pytest.mark.parametrize("options", [{}, {"volley": "salvo"}, {"shots": 30}], ids=str)
def test_both_seas_fit_on_a_phone_held_sideways(visitor, site, options):
    page = visitor(phone=True)
    open_game(page, site.player(), "battleship", options, tour.FLEETS)
    for size in SIDEWAYS:
        resize(page, *size)
        for sea in ("[data-own] .grid", "[data-target] .grid"):
            expect(page.locator(sea)).to_be_in_viewport(ratio=1)


def test_the_header_fits_at_every_width_in_the_longest_language(visitor):
    page = visitor(BLANK, locale="ca")
    steps.Sender(page, "Wolfgang Wunderwald")
    page.goto("/")
    for width in (320, 641, 667, 700, 750, 844, 915):
        resize(page, width, 400)
        assert not steps.scrolls_sideways(page), width
        assert page.locator(".me").evaluate("it => it.scrollWidth <= it.clientWidth") or width == 320


def test_the_turn_and_the_result_are_seen_from_the_chat(visitor, site):
    page, other = visitor(phone=True), site.player()
    _you, game = open_game(page, other, "gomoku", {}, "h8 h9")
    for text in ("Your turn", "You won"):
        if text == "You won":
            other.act(game, "resign")
        expect(steps.headline(page)).to_contain_text(text)
        for size in [(360, 400), *SIDEWAYS[-2:]]:
            resize(page, *size)
            page.locator("#text").evaluate("it => it.scrollIntoView({ block: 'end' })")
            assert page.evaluate("scrollY") > 50
            expect(steps.headline(page)).to_be_in_viewport(ratio=1)
            # A trial tap fails if the headline or the chat box covers the other.
            steps.headline(page).tap(trial=True)
            page.tap("#text", trial=True)
