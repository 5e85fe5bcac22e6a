"""A guest's browser without JavaScript, in this process."""

import html

from django.test import Client

from lobby.models import Player


class Browser(Client):
    def __init__(self, name):
        super().__init__()
        self.submit("/me/", name=name)
        self.id = Player.objects.filter(name=name, token_hash=None).get().pk

    def submit(self, path, **fields):
        """Post a form, and return the URL that it redirects to."""
        response = self.post(path, fields)
        assert response.status_code == 302, response.content
        return response["Location"]

    def read(self, path):
        return html.unescape(self.get(path).text)

    def join(self, game):
        self.submit(path_of(game), action="join")
        return game

    def move(self, game, move):
        self.submit(path_of(game), action="move", move=move)


def path_of(game):
    return f"/{game['kind']}/{game['id']}/"
