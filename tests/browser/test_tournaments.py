"""An organiser, four players and a projector go through a whole tournament."""

import os
import re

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
    expect(projector.locator("#screen-first-moves").get_by_role("timer")).to_have_count(2)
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


def organise(visitor, format, names):
    """Return the pages of an organiser, of the projector and of players on phones, who have all joined."""
    teacher = visitor("/tournaments/new/")
    teacher.get_by_label("Name of the tournament").fill("Class 5B")
    teacher.locator(f"[name=format][value={format}]").check()
    teacher.get_by_role("button", name="Create the tournament").click()
    expect(teacher.locator("#code")).to_be_visible()
    players = [visitor(teacher.url, phone=True) for _name in names]
    for page, name in zip(players, names, strict=True):
        page.get_by_label("Your name", exact=True).fill(name)
        page.get_by_role("button", name="Join the tournament").click()
        expect(page.locator("#you-status")).to_contain_text("You are in.")
    return teacher, visitor(f"{teacher.url}projector/"), players


def test_a_phone_shows_each_limit_and_the_way_to_stay_beside_the_board(visitor):
    teacher, _projector, (ann, bob) = organise(visitor, "arena", NAMES[:2])
    bob.goto(f"{teacher.url}projector/")
    expect(bob.locator(".player-notice")).to_contain_text("You are in.")
    teacher.get_by_role("button", name="Start the tournament").click()
    for page in (ann, bob):
        page.wait_for_url(GAME)
        expect(page.locator("#status [data-running]")).to_be_in_viewport()
        expect(page.locator(".event-line [role=timer]")).to_be_in_viewport()
    teacher.get_by_role("button", name="Hold the pairing").click()
    look(ann, "phone-first-move")
    bob.locator("#settings").scroll_into_view_if_needed()
    resign(ann)
    stay = bob.get_by_role("button", name="Stay here")
    expect(stay).to_be_in_viewport()
    stay.click()
    ann.wait_for_url(teacher.url)
    expect(ann.locator(".event-stage")).to_contain_text("until the organiser lifts the hold")
    expect(stay).to_be_hidden()
    assert GAME.search(bob.url)


def test_open_pages_follow_what_the_organiser_does(visitor):
    teacher, projector, (ann, bob) = organise(visitor, "round_robin", NAMES[:2])
    url, old_code = teacher.url, projector.locator(".event-big-code").inner_text()
    laptop = visitor(teacher.locator("#private-link").input_value())
    laptop.get_by_role("button", name="Organise on this device").click()
    expect(laptop.get_by_text("You are the organiser")).to_be_visible()
    teacher.get_by_text("Organise from another device").click()
    teacher.get_by_role("button", name="Make a new link").click()
    expect(laptop.locator(".event-organiser")).to_have_count(0)

    laptop.goto(f"{url}table/")
    teacher.get_by_role("button", name="Start the tournament").click()
    expect(projector.locator(".screen-join")).to_be_hidden()
    bob.wait_for_url(GAME)
    bob.goto("/leaders/")
    teacher.get_by_text("Rename or remove a player").click()
    teacher.locator("[form=entrant][name=player]").select_option(label="Bob")
    teacher.get_by_role("button", name="Go", exact=True).click()
    look(teacher, "entrant")
    teacher.get_by_role("button", name="Yes, remove").click()
    expect(ann.locator("#status")).to_contain_text("The organiser removed")
    expect(bob.locator("#player_notices")).to_contain_text("The organiser has removed you")
    expect(laptop.locator(".event-rulings")).to_contain_text("The organiser removed Bob.")
    look(laptop, "cross-table-rulings")

    teacher.get_by_role("button", name="Run it again").click()
    expect(projector.locator(".event-big-code")).not_to_have_text(old_code)
    expect(projector.locator(".event-big-code")).to_have_text(teacher.locator("#code").inner_text())
