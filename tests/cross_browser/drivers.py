"""Debian's Firefox and WebKitGTK behind one small interface. Playwright drives only its own builds of them.

A driver has `open`, `evaluate`, `perform` and `resize`. Each browser is given a proxy
that refuses every connection, and passes it by only for loopback, so it can reach no other machine.
"""

import base64
import json
import os
import re
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.bidi.browsing_context import BrowsingContext
from selenium.webdriver.common.bidi.input import Input
from selenium.webdriver.common.bidi.script import Script
from selenium.webdriver.common.bidi.session import Session
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.websocket_connection import WebSocketConnection

from tests.support import needs
from tests.support.servers import eventually

FIREFOX_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "intl.accept_languages": "en",
    # These preferences only save processor time.
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "layout.frame_rate": 20,
}


class Firefox:
    """Firefox speaks WebDriver BiDi itself, so it needs no geckodriver, which Debian does not package."""

    def __init__(self, connection):
        Session(connection).new({})
        self.tabs, self.script, self.input = (it(connection) for it in (BrowsingContext, Script, Input))
        self.tab = self.tabs.get_tree()[0].context

    def open(self, url):
        self.tabs.navigate(self.tab, url, wait="complete")

    def evaluate(self, expression):
        reply = self.script.evaluate(f"JSON.stringify([{expression}])", {"context": self.tab}, False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])[0]

    def perform(self, actions):
        self.input.perform_actions(self.tab, actions)

    def resize(self, width, height):
        self.tabs.set_viewport(self.tab, {"width": width, "height": height})

    def screenshot(self):
        return base64.b64decode(self.tabs.capture_screenshot(self.tab))


class WebKit:
    def __init__(self, driver):
        self.driver = driver
        driver.command_executor.client_config.timeout = 90

    def open(self, url):
        self.driver.get(url)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def perform(self, actions):
        self.driver.execute(Command.W3C_ACTIONS, {"actions": actions})

    def resize(self, width, height):
        across, down = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + across, height + down)


@contextmanager
def firefox(folder):
    program = needs.program("firefox-esr", "firefox")
    with ExitStack() as stack:
        proxy = stack.enter_context(_closed_port())
        preferences = FIREFOX_PREFERENCES | {f"network.proxy.{it}_port": proxy for it in ("http", "ssl")}
        lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()]
        (folder / "user.js").write_text("".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"]
        address = stack.enter_context(_running(command, folder, r"BiDi listening on (ws://\S+)\n"))
        connection = WebSocketConnection(f"{address}/session", timeout=60, interval=0.005)
        stack.callback(connection.close)
        yield Firefox(connection)


@contextmanager
def webkit(folder):
    program = needs.program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = needs.program("MiniBrowser", also_in=Path("/usr/lib").glob("*/webkit2gtk-4.1"))
    screen = [needs.program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with _closed_port() as proxy, _running(screen, folder, r"(?m)^(\d+)\n") as display:
        for argument in (
            "--automation",
            f"--proxy=http://127.0.0.1:{proxy}",
            "--ignore-host=127.0.0.1",
            # As in Safari, sound may start only in a tap.
            "--media-playback-requires-user-gesture=true",
            "--autoplay-policy=deny",
        ):
            options.add_argument(argument)
        # There is no graphics card, and plain drawing is quicker than emulating one.
        drawing = {"DISPLAY": f":{display}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(program, env=_environment(folder) | drawing)
        with webdriver.WebKitGTK(options, service) as driver:
            yield WebKit(driver)


def _environment(folder):
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}


@contextmanager
def _closed_port():
    """Hold a port without listening on it, so that every connection to it is refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def _running(command, folder, announcement):
    """Run a program, and yield the first group of the pattern `announcement` once it has printed that."""
    log = folder / f"{Path(command[0]).name}.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, env=_environment(folder), stdout=output, stderr=output)

    def announced():
        assert process.poll() is None, log.read_text()
        return re.search(announcement, log.read_text())

    try:
        yield eventually(announced, within=90)[1]
    finally:
        process.terminate()
        try:
            process.wait(15)
        finally:
            process.kill()
