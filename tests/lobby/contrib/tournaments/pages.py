"""Reading pages as one of a tournament's players sees them."""

from django.test import Client
from lxml import html

from lobby.players.identity import PLAYER_KEY


def browser_of(caller):
    """Return a browser whose session belongs to that player of the API."""
    client = Client()
    session = client.session
    session[PLAYER_KEY] = caller.id
    session.save()
    return client


def page_of(client, path):
    response = client.get(path, follow=True)
    assert response.status_code == 200
    return html.fromstring(response.content.decode())


def words(client, path, selector="body"):
    """Return the text of the elements that match, with single spaces."""
    return " ".join(" ".join(it.text_content() for it in page_of(client, path).cssselect(selector)).split())
