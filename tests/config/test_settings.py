"""The defaults and refusals of `config.settings`, which is run afresh with each environment."""

import logging
import runpy
import sqlite3
import time
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import override_settings

from config import logs, service_urls
from lobby.mail import smtp

MAIL = ("EMAIL_", "MAILERS")


@pytest.fixture
def load(monkeypatch):
    def load(**environment):
        for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "TIME_ZONE", "PARLOUR_FSYNC"):
            monkeypatch.setenv(name, environment.get(name, ""))
        return runpy.run_path(logs.__file__.replace("logs.py", "settings.py"), run_name="config.settings")

    return load


@pytest.mark.parametrize(("environment", "level"), [({}, 2), ({"PARLOUR_FSYNC": "off"}, 1)])
def test_sqlite_waits_for_the_disk_unless_told_not_to(load, tmp_path, environment, level):
    with closing(sqlite3.connect(tmp_path / "site.sqlite3")) as database:
        database.executescript(load(**environment)["DATABASES"]["default"]["OPTIONS"]["init_command"])
        assert database.execute("PRAGMA synchronous").fetchone() == (level,)


def test_the_time_zone_is_a_setting(load):
    assert (load()["TIME_ZONE"], load(TIME_ZONE="Asia/Tokyo")["TIME_ZONE"]) == ("UTC", "Asia/Tokyo")
    for name in ("Tokyo", "Asia", "../UTC"):
        with pytest.raises(ImproperlyConfigured, match="TIME_ZONE cannot be"):
            load(TIME_ZONE=name)


def test_the_log_stays_in_utc(settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    assert time.localtime(0).tm_hour == 9
    assert logs.SafeFormatter().formatTime(logging.makeLogRecord({"created": 0}), "%H:%M") == "00:00"


@pytest.mark.parametrize("password", ["ab9/cd", "419/cd", "ab9?cd", "419#cd", "ab9[cd", "ab9@x/cd"])
@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("EMAIL_URL", "smtp+tls://user:{}@mail.test:587"),
        ("DATABASE_URL", "postgres://user:{}@db.test/site"),
        ("REDIS_URL", "redis://:{}@cache.test:6379/0"),
    ],
)
def test_a_password_that_needs_encoding_is_refused_and_not_shown(load, name, url, password):
    with pytest.raises(ImproperlyConfigured, match=rf"{name} cannot be read.*%2F") as raised:
        load(**{name: url.format(password)})
    assert password[:3] not in str(raised.value)
    assert raised.value.__context__ is None


@pytest.mark.parametrize(
    "url",
    [
        "postgres:///site?user=me@example.test",
        "postgres://user:pass@word@db.test/site",
        "postgres://user:secret@[::1]:5432/site",
        "postgres://user:secret@one.test:5432,two.test:5432/site",
        "postgres://%2Frun%2Fpostgresql/site",
        "unix:///run/redis.sock?db=0",
        "sqlite://:memory:",
        "consolemail://",
    ],
)
def test_an_unusual_url_that_has_one_meaning_is_accepted(monkeypatch, url):
    monkeypatch.setenv("SERVICE_URL", url)
    assert service_urls.read("SERVICE_URL") == url


@pytest.mark.parametrize(
    ("scheme", "port", "expected"),
    [("smtp+ssl", "", 465), ("smtp+tls", "", 587), ("smtp+ssl", ":2465", 2465)],
)
def test_mail_goes_to_the_port_of_its_encryption(load, scheme, port, expected):
    loaded = load(EMAIL_URL=f"{scheme}://user:ab9%2Fcd@mail.test{port}")
    with override_settings(**{name: value for name, value in loaded.items() if name.startswith(MAIL)}):
        backend = smtp.default_backend("games.test")
    assert (backend.host, backend.port, backend.password) == ("mail.test", expected, "ab9/cd")
    assert (backend.use_ssl, backend.use_tls) == (scheme == "smtp+ssl", scheme == "smtp+tls")
    assert backend.timeout == smtp.TIMEOUT


@pytest.mark.django_db
@pytest.mark.parametrize("secure", [True, False])
def test_a_cookie_that_is_set_over_https_stays_off_plain_http(client, secure):
    response = client.post("/me/", {"name": "Wren"}, secure=secure)
    assert bool(response.cookies["sessionid"]["secure"]) == secure
