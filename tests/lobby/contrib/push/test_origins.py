"""Which endpoints are allowed. These tests only validate text: nothing is stored or contacted."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from lobby.contrib.push import origins


@pytest.fixture(autouse=True)
def _defaults(service, settings):
    del settings.PARLOUR_PUSH_ORIGINS


@pytest.mark.parametrize(
    "origin",
    [
        "https://fcm.googleapis.com",
        "https://updates.push.services.mozilla.com",
        "https://web.push.apple.com",
        "https://wns2-par02p.notify.windows.com",
    ],
)
def test_the_browsers_services_are_allowed_by_default(origin):
    assert origins.allowed_origin_of(f"{origin}/w/a:b-c_d?token=x%2b%3d") == origin
    assert origins.allowed_origin_of(f"{origin.upper()}:443/x") == origin


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "http://fcm.googleapis.com/x",
        "https://fcm.googleapis.com:8443/x",
        "https://fcm.googleapis.com.example.test/x",
        "https://fcm.googleapis.com@example.test/x",
        "https://example.test\\@fcm.googleapis.com/x",
        "https://user@fcm.googleapis.com/x",
        "https://example.test/.push.apple.com",
        "https://example.test?.push.apple.com",
        "https://example.test#.push.apple.com",
        "https://notpush.apple.com/x",
        "https://web.push.apple.com:1/x",
        "https://fcm.googleapiſ.com/x",
        "https://fcm.googleapis.com/x\r\nHost: example.test",
        "https://fcm.googleapis.com/x\n",
        "https://fcm.googleapis.com/" + "x" * 2000,
        "https://localhost/x",
    ],
    ids=lambda endpoint: ascii(endpoint[:50]),
)
def test_nothing_else_is(endpoint):
    assert origins.allowed_origin_of(endpoint) is None


def test_the_setting_replaces_the_default_and_is_read_as_people_type_it(settings):
    settings.PARLOUR_PUSH_ORIGINS = " https://Push.example.test:443/ , http://[::1]:8080,"
    assert origins.allowed() == ["https://push.example.test", "http://[::1]:8080"]
    assert origins.allowed_origin_of("http://[::1]:8080/x") == "http://[::1]:8080"
    assert origins.allowed_origin_of("https://fcm.googleapis.com/x") is None


@pytest.mark.parametrize("value", ["push.example.test", "https://*", "https://push.example.test/path"])
def test_a_mistyped_setting_is_named(settings, value):
    settings.PARLOUR_PUSH_ORIGINS = value
    with pytest.raises(ImproperlyConfigured, match="PARLOUR_PUSH_ORIGINS cannot hold"):
        origins.allowed()
