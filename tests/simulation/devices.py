"""A person's device: its cookies, and the one page that it has open, with that page's socket."""

import json
from copy import deepcopy
from urllib.parse import urljoin

from django.test import Client

from . import checks
from .pages import Page

MOST_REDIRECTS = 5


class Device:
    def __init__(self, server, name):
        self.server, self.name, self.client = server, name, Client(enforce_csrf_checks=True)
        self.page = self.socket = None
        #: The player whom the last page was for.
        self.player_id = None
        #: Every answer and frame since the last check.
        self.received = []
        self._followed = set()

    def __repr__(self):
        return f"{self.name} on {self.page.url}" if self.page else self.name

    def load(self, url):
        """Return the page at this address, without opening it."""
        return self._arrive(url, self.client.get(url))

    def open(self, url):
        """Open the page at `url`, unless it is open already."""
        if not (self.page and self.page.url == url and not self.page.is_closed):
            self._show(self.load(url))
        return self.page

    def reload(self):
        self._show(self.load(self.page.url))

    def close(self):
        if self.socket:
            self.socket.close()
        self.page = self.socket = None

    def press(self, button, **typed):
        """Press a button twice on a slow line: the second request leaves before the first is answered."""
        sent, came_from, cookies = self.page.submission(button, **typed), self.page.url, self.client.cookies
        answers = []
        for _tap in range(2):
            self.client.cookies = deepcopy(cookies)
            answers.append((self.client.post(sent.url, sent.fields), checks.stored_rows()))
        checks.twice_is_once(sent, *answers)
        response = answers[-1][0]
        answer = self._arrive(sent.url, response)
        self._show(answer if response.status_code == 302 else self.load(came_from))
        return answer

    def fill_in(self, url, within="#main", **typed):
        """Open a page, and press the first button of its form. Return None if it has no form."""
        self.close()
        buttons = self.open(url).buttons(within)
        return self.press(buttons[0], **typed) if buttons else None

    def send(self, frame):
        if self.socket:
            self.socket.send(frame)

    def catch_up(self):
        """Apply the frames that have arrived, and reconnect or go elsewhere as the page's scripts would."""
        while self.socket and self.socket.frames:
            self.received.append(text := self.socket.frames.popleft())
            frame = json.loads(text)
            self.reload() if frame["type"] == "reload" else self.page.apply(frame)
        if (
            self.page
            and self.page.is_banned
            and self.client.head(self.page.url).get("Parlour-Refusal") != "banned"
        ):
            self.reload()
        if self.socket and self.page.is_outdated:
            self.reload()
        if self.socket and self.socket.is_closed:
            self._connect()
        for link in self.page.all("a[data-redirect], a[data-rematch]") if self.page else ():
            if (url := link.get("href")) not in self._followed:
                self._followed.add(url)
                self.open(url)

    def _arrive(self, url, response):
        for _redirect in range(MOST_REDIRECTS):
            if response.status_code == 302:
                response = self.client.get(url := urljoin(url, response["Location"]))
        self.received.append(response.text)
        if not response["Content-Type"].startswith("text/html"):
            assert response.status_code == 200, url
            return None
        page = Page(url, response)
        checks.is_sound(page)
        if page.all("footer.foot"):
            own = page.first("footer.foot a[href^='/players/']")
            self.player_id = None if own is None else own.get("href").split("/")[2]
        return page

    def _show(self, page):
        if page:
            self.close()
            self.page = page
            self._connect()

    def _connect(self):
        cookies = "; ".join(f"{it.key}={it.value}" for it in self.client.cookies.values() if it.value)
        address = self.page.socket_address()
        self.socket = address and self.server.connect(*address, cookies)
        self.server.settle()
