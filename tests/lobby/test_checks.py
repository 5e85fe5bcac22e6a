"""The system checks name the fix for each mistake in a host site or a new kind."""

import pytest
from django.apps import apps
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from lobby.games import Preset, kinds, register
from tests.race.game import Race
from tests.race.rules import Options


def found():
    """Run the checks that are registered with Django, and return the id and text of each lobby message."""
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
        ("PARLOUR_PLAYER_NAME", "club.name_of", "lobby.E001", "PARLOUR_PLAYER_NAME cannot be imported"),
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
        ("name", "privacy", "/privacy/ is one of the lobby's own addresses"),
        ("options", WithHandicap, "Add a field 'handicap' to RaceOptions"),
        ("presets", [Preset("far", "Far", "", {"goal": 100})], "preset 'far': “goal” must be at most 99"),
    ],
)
def test_a_mistake_in_a_kind_is_told_with_its_fix(monkeypatch, attribute, value, fix):
    monkeypatch.setattr(Race, attribute, value)
    assert {identifier for identifier, _message in found()} == {"lobby.E010"}
    assert any(fix in message for _identifier, message in found())


def test_an_option_without_a_form_field_is_named_unless_its_column_is_not_editable(monkeypatch):
    monkeypatch.delitem(kinds["nim"].form.base_fields, "max_take")
    [(identifier, message)] = found()
    assert identifier == "lobby.W010"
    assert "Add a field 'max_take' to NimForm" in message
    monkeypatch.setattr(kinds["nim"].model._meta.get_field("max_take"), "editable", False)
    assert found() == []


def test_a_missing_template_is_named(settings):
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"APP_DIRS": False}]
    assert any("Add the template race/board.html" in message for _identifier, message in found())


BASE = (
    "<head>{% block extra %}{% endblock %}</head>{% block page %}{% block main %}{% endblock %}{% endblock %}"
)
HEAD = "{% extends 'site.html' %}{% block extra %}{{ block.super }}{{ parlour.head }}{% endblock %}"


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("host", HEAD + "{% block main %}{{ parlour.body }}{% endblock %}", None),
        ("host", HEAD, ("lobby.E006", "never shows {{ parlour.body }}")),
        (
            "host",
            HEAD + "{% block content %}{{ parlour.body }}{% endblock %}",
            ("lobby.E006", "parlour.body"),
        ),
        ("host", "{{ parlour.body }}", ("lobby.E006", "never shows {{ parlour.head }}")),
        ("host", "{% extends 'nowhere.html' %}", ("lobby.E005", "nowhere.html")),
        ("base", "{% extends 'lobby/base.html' %}{% block footer %}Ours{% endblock %}", None),
        ("base", "{% extends 'site.html' %}", ("lobby.W002", "#banner, #main, #offline, #refusal")),
    ],
)
def test_what_a_hosts_template_leaves_out_is_named(settings, tmp_path, name, source, expected):
    (tmp_path / "lobby").mkdir()
    (tmp_path / "lobby" / f"{name}.html").write_text(source)
    (tmp_path / "site.html").write_text(BASE)
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [tmp_path]}]
    if expected:
        [(identifier, message)] = found()
        assert identifier == expected[0]
        assert expected[1] in message
    else:
        assert found() == []


def test_two_kinds_cannot_share_a_name():
    before = kinds["race"]
    with pytest.raises(ImproperlyConfigured, match="Two kinds are named 'race'"):
        register(Race)
    assert kinds["race"] is before
