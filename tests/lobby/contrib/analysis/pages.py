"""Drives the analysis board's page as a browser without JavaScript would."""

import html
import json
import re

from django.test import Client


class Page:
    def __init__(self, path="/analysis/gomoku/", client=None, **query):
        self.client = client or Client()
        self._take(self.client.get(path, query, follow=True))

    def _take(self, response):
        self.response, self.html = response, response.content.decode()
        self.address = (
            response.redirect_chain[-1][0] if response.redirect_chain else response.wsgi_request.path
        )
        hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', self.html)
        self.fields = {name: html.unescape(value) for name, value in hidden}

    @property
    def action(self):
        return re.search(r'<form id="move".*? action="([^"]*)"', self.html)[1]

    def send(self, **fields):
        return self.client.post(self.action, self.fields | fields, follow=True)

    def ask(self, **fields):
        """Post as the page's script does, and return the JSON answer. The page itself stays as it was."""
        return self.client.post(
            self.action, self.fields | fields, headers={"Accept": "application/json"}
        ).json()

    def press(self, **fields):
        self._take(self.send(**fields))
        return self

    def do(self, *commands, **fields):
        for command in commands:
            self.press(do=command, **fields)
        return self

    def play(self, moves):
        for move in moves.split():
            self.press(move=move)
        return self

    def text(self, pattern):
        return " ".join(html.unescape(re.sub("<[^>]*>", "", re.search(pattern, self.html, re.S)[1])).split())

    @property
    def headline(self):
        return self.text("<h1.*?>(.*?)</h1>")

    @property
    def refusal(self):
        return self.text('<p id="refusal".*?>(.*?)</p>')

    @property
    def verdict(self):
        return self.text('<p id="verdict".*?>(.*?)</p>')

    @property
    def moves(self):
        """Return the moves as text, with each variation in brackets and the current move starred."""
        listed = re.search(r'<div id="tree">(.*?)</div>\n', self.html)
        listed = re.sub("<small>.*?</small> ", "", listed[1] if listed else "")
        listed = re.sub("<div.*?>", "[", listed).replace("</div>", "]").replace('aria-current="step">', ">*")
        return re.sub("<[^>]*>", "", listed)

    @property
    def stones(self):
        return dict(re.findall(r'value="(\w+)" data-mark="(black|white)', self.html))

    @property
    def comments(self):
        return [comment for _parent, _move, comment in json.loads(self.fields["tree"])[1] if comment]
