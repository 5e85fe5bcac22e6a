import subprocess
import sys

from tests.support import docs
from tests.support.servers import eventually


def start_bot(site, *arguments):
    (source,) = docs.blocks("api.md", "python")
    command = [sys.executable, "-c", source, site.url, *arguments]
    environment = site.environment | {"no_proxy": "*"}
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)


def test_the_documented_bot_finishes_a_game_against_the_computer(site):
    with start_bot(site, "computer") as bot:
        assert bot.communicate(timeout=60)[0].endswith(("I won.\n", "I lost.\n"))


def test_the_documented_bot_is_labelled_in_the_lobby_and_plays_a_person(site):
    ann = site.player()
    with start_bot(site) as bot:
        try:
            (game,) = eventually(lambda: ann.call("GET", "games").json()["games"])
            assert game["players"][1]["type"] == "bot"
            ann.join(game)
            eventually(lambda: ann.act(game, "move", move="1").json().get("code") == "game_over", within=60)
            told = bot.communicate(timeout=20)[0]
        finally:
            bot.kill()
    assert told.endswith(["I lost.\n", "I won.\n"][ann.state(game)["outcome"]["winner"]])
