"""Seeded calls made from the OpenAPI document, well-formed and not, on a server of this test's own."""

import subprocess
import sys
from pathlib import Path

from tests.support.api import WON
from tests.support.servers import Server

CONFIG = """
[dictionaries.games]
values = {games}
[dictionaries.players]
values = {players}
[dictionaries.kinds]
values = ["gomoku", "nim", "battleship"]

[parameters]
"path.game_id" = {{ dictionary = "games", probability = 0.8 }}
"path.player_id" = {{ dictionary = "players", probability = 0.5 }}
"path.kind" = {{ dictionary = "kinds", probability = 0.5 }}
"body.kind" = {{ dictionary = "kinds", probability = 0.8 }}
# A later version would make the call wait, which test_long_polls.py covers.
"query.after" = 0
"""


def test_no_call_gives_a_server_error_or_an_undescribed_answer(tmp_path):
    with Server(tmp_path) as server:
        ann, bob = server.player(), server.player()
        games = [ann.join(bob.create(kind)) for kind in ("gomoku", "gomoku", "nim", "battleship")]
        for number, move in enumerate(WON.split()):
            (ann, bob)[number % 2].act(games[0], "move", move=move)
        ids = [game["id"] for game in [*games, bob.create("nim")]]
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(games=ids, players=[bob.player["id"]]))
        run = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/v1/openapi.json"),
                *("--url", server.url, "--header", f"Authorization: {ann.headers['Authorization']}"),
                *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
                *("--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "1"),
                *("--suppress-health-check", "all"),
                # This call would erase the player that the others need.
                *("--exclude-name", "DELETE /api/v1/me"),
            ],
            cwd=tmp_path,
            env=server.environment | {"no_proxy": "*"},
            capture_output=True,
            text=True,
            timeout=400,
        )
        assert run.returncode == 0, run.stdout + run.stderr
        assert ann.state(games[0])["status"] == "finished"
        assert "Traceback" not in server.log
