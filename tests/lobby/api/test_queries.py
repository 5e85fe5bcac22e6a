"""How many queries each page makes."""

import pytest

from tests.support.api import Caller, queries_of


@pytest.mark.parametrize("games", [1, 8])
def test_the_lobby_and_a_games_page_make_a_fixed_number_of_queries(client, games):
    for _game in range(games):
        Caller().create(message="Hi")
        url = client.post("/gomoku/", {"opponent": "anyone"}).url
        Caller().join({"id": url.split("/")[2]})
        client.post(url, {"action": "chat", "text": "Hi"})
    assert len(queries_of(lambda: client.get("/"))) == 18
    assert len(queries_of(lambda: client.get(url))) == 12
