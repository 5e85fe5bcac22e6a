"""The organiser's form and a knockout's bracket, as they are laid out."""

from playwright.sync_api import expect

from tests.support.servers import eventually

from .test_tournaments import look

NAMES = ["Ann", "Bob", "Chiyo", "Dušan", "Maximiliana Wolkenstein", "Farid", "千代子", "Oriol Puigdomènech"]
TERMS = {
    "name": "Class 5B",
    "kind": "gomoku",
    "format": "knockout",
    "seeding": "joined",
    "time_control": {"per_move": 600},
    "no_show": 600,
    "pause": None,
}
#: A script that lists the matches that reach outside the window, or overlap the match below.
MISPLACED = """() => [...document.querySelectorAll(".bracket-match")].filter((match) => {
    const [box, slot] = [match, match.parentElement].map((it) => it.getBoundingClientRect());
    return box.left < 0 || box.right > innerWidth || box.bottom > innerHeight || box.height > slot.height;
}).map((match) => match.textContent)"""


def test_the_form_shows_only_the_fields_of_what_was_chosen(visitor):
    page = visitor("/tournaments/new/", phone=True)
    for label in ("Board size", "Seeding", "Minutes each"):
        expect(page.get_by_label(label)).to_be_hidden()
    page.get_by_label("Name of the tournament").fill("Class 5B")
    page.get_by_label("Game and rules").select_option("gomoku:custom")
    page.get_by_label("Board size").fill("9")
    expect(page.get_by_label("Grid size")).to_be_hidden()
    page.get_by_role("radio", name="Knockout").check()
    page.get_by_label("Seeding").select_option("random")
    page.get_by_label("Clock", exact=True).select_option("bank")
    page.get_by_label("Minutes each").fill("7")
    look(page, "new-knockout")
    page.get_by_role("button", name="Create the tournament").click()
    expect(page.locator("#event-heading")).to_contain_text("Knockout")


def test_the_bracket_of_a_class_follows_the_games_and_fits_the_projector_and_a_phone(visitor, site):
    organiser = site.player()
    path = f"tournaments/{organiser.call('POST', 'tournaments', TERMS).json()['id']}"
    names = [*NAMES, *(f"Pupil {number}" for number in range(9, 28))]
    players = {it.player["id"]: it for it in map(site.player, names)}
    for player in players.values():
        player.call("POST", f"{path}/actions", {"action": "join"})
    organiser.call("POST", f"{path}/actions", {"action": "message", "text": "Quiet, please"})
    projector = visitor(f"/{path}/projector/", viewport={"width": 1280, "height": 720})
    phone = visitor(f"/{path}/", phone=True)

    def games():
        pairings = [it for it in organiser.call("GET", path).json()["pairings"] if it["points"] is None]
        return all(it["games"] for it in pairings) and pairings

    for number, title in enumerate(["Last 32", "Last 16", "Quarter-finals", "Semi-finals", "Final"]):
        organiser.call("POST", f"{path}/actions", {"action": "next_round" if number else "start"})
        pairings = eventually(games)
        for page in (projector, phone):
            expect(page.locator(".bracket-round.current h3").first).to_have_text(title)
            expect(page.locator(".bracket-match.live")).to_have_count(len(pairings))
        assert projector.evaluate(MISPLACED) == []
        if number < 2:
            look(projector, f"projector-knockout-{number}")
        if number == 2:
            expect(phone.get_by_role("heading", name=title)).to_be_in_viewport()
            look(phone, "phone-knockout")
            phone.get_by_label("Show earlier rounds").check()
        for it in pairings:
            players[it["players"][1]].act({"id": it["games"][0]}, "resign")
    expect(projector.locator('.event-podium [data-rank="1"]')).to_be_visible()
    assert projector.evaluate(MISPLACED) == []
    look(projector, "projector-knockout-podium")
    expect(phone.locator(".event-podium")).to_be_visible()
    expect(phone.get_by_role("heading", name="Last 32")).to_be_visible()
    look(visitor(f"/{path}/"), "desktop-knockout")
