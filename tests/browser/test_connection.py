"""Pages on bad networks, with wrong clocks, and across restarts of the server."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.servers import Server, eventually

from . import steps, tour
from .steps import BLANK, cell


class Line:
    """Relays a page's socket, so that a test can cut it or drop its frames."""

    def __init__(self, page):
        self.is_cut = self.is_deaf = False
        self.open, self.lost = [], []
        page.route_web_socket("**/ws/**", self._connect)

    def _connect(self, route):
        if self.is_cut:
            route.close()
            return
        route.connect_to_server().on_message(
            lambda frame: (self.lost.append if self.is_deaf else route.send)(frame)
        )
        self.open.append(route)

    def cut(self):
        self.is_cut = True
        while self.open:
            self.open.pop().close()

    def mend(self):
        self.is_cut = self.is_deaf = False


def test_a_move_and_a_message_made_offline_are_sent_on_reconnecting(visitor, site):
    page, other = visitor(BLANK), site.player()
    line = Line(page)
    game = steps.sit_down(page, other, "gomoku")
    steps.say(page, "Here goes")
    line.cut()
    expect(page.locator("#offline")).to_be_visible()
    cell(page, "h8").click()
    expect(cell(page, "h8")).to_have_attribute("data-pending", "")
    page.fill("#text", "In a tunnel")
    page.press("#text", "Enter")
    assert other.state(game)["to_act"] == [0]
    line.mend()
    expect(steps.stones(page)).to_have_count(1)
    expect(page.locator(".log p")).to_have_text([re.compile("Here goes"), re.compile("In a tunnel")])
    expect(page.locator("#offline")).to_be_hidden()


def test_a_move_whose_answer_was_lost_is_not_made_twice(visitor, site):
    page, other = visitor(BLANK), site.player()
    line = Line(page)
    game = steps.sit_down(page, other, "nim", options={"piles": [20], "max_take": 3})
    steps.say(page, "Here goes")
    line.is_deaf = True
    page.click(".takes [value='2']")
    # Ask for the title, since Playwright relays the page's frames only during a call to the page.
    eventually(lambda: page.title() and other.state(game)["to_act"] == [1])
    other.act(game, "move", move="1")
    line.cut()
    line.mend()
    steps.say(page, "Back again")
    expect(page.locator(".count")).to_have_text("17 jewels left")
    expect(page.locator("#refusal")).to_be_hidden()
    assert other.state(game)["to_act"] == [0]


def test_a_phone_that_slept_through_a_move_is_current_on_waking(visitor, site):
    page, other = visitor(BLANK, phone=True), site.player()
    line = Line(page)
    game = steps.sit_down(page, other, "gomoku", first="creator")
    steps.say(page, "Back soon")
    line.is_deaf = True
    other.act(game, "move", move="h8")
    eventually(lambda: page.title() and any("h8" in frame for frame in line.lost))
    line.mend()
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(steps.stones(page)).to_have_count(1)
    steps.await_turn(page)


def test_the_clocks_are_right_on_a_device_whose_own_is_wrong(visitor, site):
    page, other = visitor(), site.player()
    page.clock.set_system_time(datetime.now(UTC) + timedelta(minutes=10))
    game = steps.sit_down(page, other, "gomoku", time_control={"initial": 900, "increment": 0})
    steps.play_cell(page, "h8")
    other.act(game, "move", move="h9")
    steps.await_turn(page)
    clock = page.locator("#clock_0 .clock")
    expect(clock).to_have_text(re.compile(r"1[34]:\d\d"))
    expect(clock).not_to_have_text(clock.inner_text())


def test_a_page_carries_on_across_a_crash_of_the_server(visitor, tmp_path):
    with Server(tmp_path) as server:
        page, other = visitor(BLANK, at=server), server.player()
        game = steps.sit_down(page, other, "gomoku")
        steps.play_cell(page, "h8")
        other.act(game, "move", move="a1")
        steps.await_turn(page)
        page.evaluate("window.neverReloaded = true")
        server.kill()
        expect(page.locator("#offline")).to_be_visible()
        cell(page, "h9").click()
        server.start()
        expect(steps.stones(page)).to_have_count(3)
        other.act(game, "move", move="a2")
        expect(steps.stones(page)).to_have_count(4)
        expect(page.locator("#offline")).to_be_hidden()
        assert page.evaluate("window.neverReloaded")


def test_whoever_is_left_alone_sees_it_and_claims_the_win(visitor, tmp_path):
    with Server(tmp_path, PARLOUR_CLAIM_AFTER=1) as server:
        stays, leaves = steps.start(
            visitor(BLANK, at=server), visitor(BLANK, at=server), "gomoku", clock="10+5"
        )
        for page, name in ((stays, "h8"), (leaves, "h9"), (stays, "i8")):
            steps.play_cell(page, name)
        # On this site a wait of a second already rules out a claim, so make sure that the leaver has seen the
        # move.
        expect(steps.stones(leaves)).to_have_count(3)
        leaves.reload()
        expect(stays.locator("[data-presence]")).to_have_text("connected")
        leaves.close()
        expect(stays.locator("[data-presence]")).to_have_text("not connected")
        stays.click("[value=claim]")
        expect(stays.locator("#status")).to_contain_text("left the game")


def test_two_tabs_show_one_game(visitor, site):
    page, other = visitor(BLANK), site.player()
    game = steps.sit_down(page, other, "gomoku")
    twin = page.context.new_page()
    twin.goto(page.url)
    steps.play_cell(page, "h8")
    expect(steps.stones(twin)).to_have_count(1)
    page.close()
    other.act(game, "move", move="a1")
    steps.play_cell(twin, "h9")


def test_a_moves_frame_is_under_two_kilobytes(visitor, site):
    page, other, frames = visitor(), site.player("Patient Hedgehog"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    for kind, opening, moves in (
        ("gomoku", "h8 h9 i8 i9", "j8 j9"),
        ("battleship", [*tour.FLEETS, "a1", "b2"], "b1 j9"),
        ("nim", "1 1 1 6", "6 6"),
    ):
        options = {"piles": [29], "max_take": 6} if kind == "nim" else {}
        you = steps.Sender(page)
        game = steps.begin(you, other, kind, options=options, time_control=tour.CLOCK)
        steps.exchange(game, you, other, opening)
        page.goto(steps.address(game))
        steps.say(page, "Ready")
        for player, move, mood in zip((you, other), moves.split(), ("theirs", "yours"), strict=True):
            frames.clear()
            player.act(game, "move", move=move)
            expect(page.locator(".status")).to_have_attribute("data-mood", mood)
            size = max(len(frame.encode()) for frame in frames)
            print(f"{kind}: {size} bytes")
            assert size < 2048, frames
