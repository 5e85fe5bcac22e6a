"""A new action with a field of its own takes two edits: its class, and its button."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

import lobby
from tests.support.servers import Server

from . import steps

CLASS = """
class WaveAction(Action):
    action: Literal["wave"]
    times: int

    def perform(self, game_id, player, address):
        return chat.send_message(game_id, player, f"{self.times + 1} waves", address=address)


"""
BUTTON = """
<input id="times" form="act" name="times">
<button id="wave" form="act" name="action" value="wave">Wave</button>
"""


def test_a_new_action_works_on_the_socket_without_javascript_and_in_the_api(visitor, tmp_path):
    copy = shutil.copytree(Path(lobby.__file__).parent, tmp_path / "source/lobby")
    dispatch, controls = copy / "actions/dispatch.py", copy / "templates/lobby/parts/controls.html"
    dispatch.write_text(dispatch.read_text().replace("class PlainAction(", CLASS + "class PlainAction("))
    controls.write_text(controls.read_text() + BUTTON)
    with Server(tmp_path, PYTHONPATH=copy.parent) as site:
        for times, has_script in [(1, True), (2, False)]:
            bot = site.player()
            game = bot.create("nim")
            page = visitor(steps.address(game), at=site, java_script_enabled=has_script)
            page.click("[value=join]")
            page.fill("#times", str(times))
            page.wait_for_load_state()
            page.press("#wave", "Enter")
            expect(page.locator("#chat .log")).to_contain_text(f"{times + 1} waves")
        assert bot.act(game, "wave", times=7).json()["chat"][-1]["text"] == "8 waves"
        assert "WaveAction" in site.http.get("/api/v1/openapi.json").text
