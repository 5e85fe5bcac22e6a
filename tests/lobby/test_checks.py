"""The system checks name the fix for each mistake in a host site or a new kind."""

import pytest
from django.apps import apps
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from lobby.games import Preset, kinds, register
from tests.race.game import Race
from tests.race.rules import Options


def found():
    """Through Django's registry, so that a check that is not registered is missed."""
    messages = [message for message in checks.run_checks() if (message.id or "").startswith("lobby.")]
    return [(message.id, f"{message.msg} {message.hint or ''}") for message in messages]


def test_the_site_and_its_kinds_pass():
    assert found() == []


@pytest.mark.parametrize(
    ("name", "value", "check", "words"),
    [
        ("PARLOUR_MAX_GAMES", "many", "lobby.E001", "PARLOUR_MAX_GAMES cannot be 'many'"),
        ("PARLOUR_IDLE_TIMEOUT", -1, "lobby.E001", "PARLOUR_IDLE_TIMEOUT cannot be -1"),
        ("PARLOUR_PUBLIC_URL", "games.example.org", "lobby.E001", "https://games.example.org"),
        ("CHANNEL_LAYERS", {}, "lobby.E003", "InMemoryChannelLayer"),
        ("USE_TZ", False, "lobby.E004", "USE_TZ = True"),
    ],
)
def test_a_wrong_setting_is_named(settings, name, value, check, words):
    setattr(settings, name, value)
    [(identifier, message)] = found()
    assert identifier == check
    assert words in message


@pytest.mark.parametrize("app", ["django.contrib.sessions", "django.contrib.staticfiles"])
def test_a_missing_app_is_named(monkeypatch, app):
    is_installed = apps.is_installed
    monkeypatch.setattr(apps, "is_installed", lambda name: name != app and is_installed(name))
    [(identifier, message)] = found()
    assert identifier == "lobby.E002"
    assert app in message


@pytest.mark.parametrize(
    ("engine", "mode", "expected"),
    [("sqlite3", None, ["lobby.W001"]), ("sqlite3", "immediate", []), ("postgresql", None, [])],
)
def test_only_sqlite_is_asked_to_take_the_write_lock_first(settings, monkeypatch, engine, mode, expected):
    database = {"ENGINE": f"django.db.backends.{engine}", "OPTIONS": {"transaction_mode": mode}}
    monkeypatch.setitem(settings.DATABASES, "default", database)
    assert [identifier for identifier, _message in found()] == expected


class WithHandicap(Options):
    handicap: int = 0


@pytest.mark.parametrize(
    ("attribute", "value", "fix"),
    [
        ("name", "sprint", "Set name = 'race'"),
        ("name", "api", "/api/ is one of the lobby's own addresses"),
        ("options", WithHandicap, "Add a field 'handicap' to RaceOptions"),
        ("module", "tests.support", "Add routing.py"),
        ("presets", [Preset("far", "Far", "", {"goal": 100})], "preset 'far': “goal” must be at most 99"),
    ],
)
def test_a_mistake_in_a_kind_is_told_with_its_fix(monkeypatch, attribute, value, fix):
    monkeypatch.setattr(Race, attribute, value)
    assert {identifier for identifier, _message in found()} == {"lobby.E010"}
    assert any(fix in message for _identifier, message in found())


def test_a_missing_template_is_named(settings):
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"APP_DIRS": False}]
    assert any("Add the template race/board.html" in message for _identifier, message in found())


def test_two_kinds_cannot_share_a_name():
    before = kinds["race"]
    with pytest.raises(ImproperlyConfigured, match="Two kinds are named 'race'"):
        register(Race)
    assert kinds["race"] is before
