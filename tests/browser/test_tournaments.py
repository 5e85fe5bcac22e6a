"""An organiser, four players and a projector go through a whole tournament."""

import os
import re

import pytest
from playwright.sync_api import expect

from . import steps
from .test_every_page import faults_for_axe

GAME = re.compile(r"/gomoku/\w+/$")
NAMES = ["Ann", "Bob", "Chiyo", "Dušan"]


def look(page, name):
    """Check the page with axe, on a desktop and on a phone. With SCREENSHOTS set, also save it there."""
    size = page.viewport_size
    page.emulate_media(reduced_motion="reduce")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)
    faults = list(faults_for_axe(page))
    assert not steps.scrolls_sideways(page), name
    page.set_viewport_size(size)
    page.emulate_media(color_scheme="light")
    assert not faults, name


def resign(page):
    page.get_by_role("button", name="Resign").or_(page.locator("#resign summary")).first.click()
    page.get_by_role("button", name="Yes, resign").click()


def by_game(players):
    games = {}
    for page in players:
        page.wait_for_url(GAME)
        games.setdefault(page.url, []).append(page)
    assert [len(pages) for pages in games.values()] == [2, 2]
    return list(games.values())


@pytest.mark.system
def test_four_players_and_a_projector_go_from_a_code_to_a_podium(visitor):
    teacher = visitor("/tournaments/new/")
    teacher.get_by_label("Name of the tournament").fill("Class 5B")
    teacher.get_by_label("Rounds", exact=True).fill("2")
    teacher.get_by_label("Clock").select_option("20+10")
    teacher.locator("summary").click()
    teacher.get_by_label("Between rounds").select_option("")
    teacher.get_by_label("Seconds for the first move").fill("600")
    look(teacher, "new")
    teacher.get_by_role("button", name="Create the tournament").click()
    code, url = teacher.locator("#code").inner_text(), teacher.url
    projector = visitor(f"{url}projector/")

    players = [visitor("/" if name == "Ann" else f"/t/{code}", phone=True) for name in NAMES]
    players[0].get_by_label("Code of a tournament").fill(code.lower())
    players[0].get_by_label("Code of a tournament").press("Enter")
    for page, name in zip(players, NAMES, strict=True):
        page.get_by_label("Your name", exact=True).fill(name)
        page.get_by_role("button", name="Join the tournament").click()
        expect(page.locator("#you-status")).to_contain_text("You are in.")
    expect(projector.locator("#screen-names li")).to_have_text(NAMES)
    look(projector, "projector-open")
    look(teacher, "organiser-open")
    players[1].goto("/leaders/")

    teacher.get_by_role("button", name="Start the tournament").click()
    first_round = by_game(players)
    expect(projector.locator(".small-board")).to_have_count(2)
    expect(projector.get_by_role("timer")).to_be_visible()
    look(projector, "projector-round")
    for _winner, loser in first_round:
        resign(loser)
    for page in players:
        page.wait_for_url(url)
    expect(players[0].locator("#event-standings [aria-current]")).to_contain_text("Ann")
    look(players[0], "player-between")

    teacher.get_by_role("button", name="Start the next round").click()
    second_round = by_game(players)
    assert [winner for winner, _loser in first_round] in second_round
    for _winner, loser in second_round:
        resign(loser)
    for page in (projector, teacher):
        expect(page.locator('.event-podium [data-rank="1"] strong')).to_have_text("Ann")
    look(projector, "projector-podium")
    look(teacher, "organiser-podium")

    teacher.get_by_role("link", name="Cross table and replays").click()
    expect(teacher.locator("a[href$='/replay/']")).to_have_count(8)
    look(teacher, "cross-table")
