"""The three game apps have the same modules, so that whoever knows one knows all."""

from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
APPS = ["gomoku", "battleship", "nim"]
#: Each module of a game app, with a name that it must define.
MODULES = {
    "rules": "Position",
    "board": "board_context",
    "picture": "draw",
    "computer": "easy",
    "judge": "judge",
    "review": "context",
    "wording": "describe",
    "urls": "urlpatterns",
}
TEMPLATES = {"board.html", "picture.html", "review.html", "rules.html", "saved.svg"}


@pytest.mark.parametrize("app", APPS)
def test_each_job_is_in_a_module_of_the_same_name(app):
    assert [name for name, job in MODULES.items() if not hasattr(import_module(f"{app}.{name}"), job)] == []


@pytest.mark.parametrize("app", APPS)
def test_each_game_has_the_same_templates(app):
    assert {path.name for path in (ROOT / app / "templates" / app).iterdir()} >= TEMPLATES
