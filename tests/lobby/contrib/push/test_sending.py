"""Sending to push services that are slow, failing or gone."""

from datetime import timedelta

import pytest
from django.utils.http import http_date

from lobby.contrib.push import sending
from lobby.contrib.push.models import Push, Subscription
from tests.support.push_service import SLOW
from tests.support.servers import eventually

from .conftest import SLOW_GAME, deliver, join_senders


@pytest.fixture
def device(ann, bob, start, subscribe):
    """Return a device of Bob's for which one push is queued."""
    game = start(**SLOW_GAME)
    device = subscribe(bob)
    ann.do(game, "move", move="h8")
    return device


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_removed(device, status):
    device.answers = [(status, {})]
    deliver()
    assert (len(device.received), Subscription.objects.count(), Push.objects.count()) == (1, 0, 0)


@pytest.mark.parametrize("status", [400, 403, 413])
def test_a_refused_push_is_logged_without_its_endpoint_and_not_repeated(device, status, caplog):
    device.answers = [(status, {})]
    deliver()
    assert (Subscription.objects.count(), Push.objects.count()) == (1, 0)
    assert f"failed: {status}" in caplog.text
    assert "token" not in caplog.text


@pytest.mark.parametrize("status", [302, 307])
def test_no_redirect_is_followed_even_within_the_origin(device, new_device, status):
    target = new_device()
    device.answers = [(status, {"Location": target.endpoint})]
    deliver()
    assert (len(device.received), target.received, Push.objects.count()) == (1, [], 0)


def test_a_failing_service_is_tried_at_growing_intervals_and_then_no_more(device, clock):
    device.answers = [(500, {})] * 20
    deliver()
    for tries, pause in enumerate(sending.BACKOFF, 1):
        clock.advance(pause - 1)
        deliver()
        assert len(device.received) == tries
        clock.advance(1)
        deliver()
    assert (len(device.received), Push.objects.count()) == (len(sending.BACKOFF) + 1, 0)
    assert Subscription.objects.count() == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_every_push_to_that_browser(device, ann, bob, clock, as_date):
    later = clock.now + timedelta(seconds=500)
    device.answers = [(429, {"Retry-After": http_date(later.timestamp()) if as_date else 500})]
    deliver()
    ann.join(bob.create("nim"))
    clock.advance(499)
    deliver()
    assert len(device.received) == 1
    clock.advance(1)
    deliver()
    assert (len(device.received), Push.objects.count()) == (3, 0)


@pytest.mark.parametrize("header", ["soon", "-5", "²", "Mon, 99 Jan 2030 00:00:00 GMT"])
def test_an_unreadable_retry_after_gets_the_usual_pause(device, clock, header):
    device.answers = [(503, {"Retry-After": header})]
    deliver()
    clock.advance(sending.BACKOFF[0])
    deliver()
    assert len(device.received) == 2


def test_a_slow_service_holds_up_neither_the_job_nor_other_pushes(device, ann, eve, service, subscribe):
    device.answers = [(SLOW, {})]
    other = subscribe(eve)
    ann.join(eve.create())
    sending.run()
    eventually(lambda: device.received and not sending.run() and Push.objects.count() == 1)
    assert other.texts == ["Ann has joined your game."]
    assert Push.objects.get().subscription.endpoint == device.endpoint


def test_an_answer_that_trickles_is_cut_off_and_tried_again(device, clock, monkeypatch, caplog):
    device.answers = [(SLOW, {})]
    with monkeypatch.context() as patch:
        patch.setattr(sending, "TIMEOUT", 1.5)
        deliver()
    assert "failed: TimeoutError" in caplog.text
    clock.advance(sending.BACKOFF[0])
    deliver()
    assert (len(device.received), Push.objects.count()) == (2, 0)


def test_a_push_whose_process_died_is_sent_again_after_its_lease(device, clock):
    sending.run()
    join_senders()
    sending._results.get()
    deliver()
    assert len(device.received) == 1
    clock.advance(sending.LEASE.total_seconds())
    deliver()
    assert (len(device.received), Push.objects.count()) == (2, 0)


def test_an_origin_that_is_no_longer_allowed_is_not_contacted(device, settings):
    settings.PARLOUR_PUSH_ORIGINS = []
    deliver()
    assert (device.received, Push.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("setting", "value", "contact"),
    [
        ("PARLOUR_CONTACT", "The club, club@example.org.", "mailto:club@example.org"),
        ("PARLOUR_PUBLIC_URL", "https://games.example.org", "https://games.example.org"),
        ("PARLOUR_CONTACT", "", "https://testserver"),
    ],
)
def test_the_token_names_a_contact(device, settings, setting, value, contact):
    setattr(settings, setting, value)
    deliver()
    assert device.received[0].claims["sub"] == contact
