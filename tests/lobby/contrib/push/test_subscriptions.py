"""Subscribing, and what signing in and out, a merge and an erasure do to subscriptions."""

import json

import pytest
from django.test import Client

from lobby.contrib.push import subscriptions
from lobby.contrib.push.models import Subscription
from lobby.models import Player
from tests.support.api import Caller, refusal
from tests.support.push_service import encode

from .conftest import deliver

PASSWORD = "a long enough password"


def sign_up(client):
    client.post("/account/sign-up/", {"username": "wren", "password1": PASSWORD, "password2": PASSWORD})
    return client


def sign_in(client):
    assert client.post("/account/sign-in/", {"username": "wren", "password": PASSWORD}).status_code == 302
    return client


def reached(*devices):
    """Return which of the devices get a push when someone challenges the account."""
    before = [len(device.received) for device in devices]
    Caller().create(opponent="invite", challenged=Player.objects.get(user__username="wren").pk)
    deliver()
    return [len(device.received) > count for device, count in zip(devices, before, strict=True)]


def test_an_endpoint_elsewhere_is_refused(ann, client, new_device, service):
    given = new_device().json | {"endpoint": service.origin.replace("http", "https") + "/x"}
    assert refusal(ann.post("push/subscriptions", given)) == (422, "bad_option")
    assert client.post("/push/subscription/", {"subscription": json.dumps(given)}).status_code == 422
    assert (Subscription.objects.count(), Player.objects.count()) == (0, 1)


@pytest.mark.parametrize("wrong", [{"auth": "c2hvcnQ"}, {"p256dh": encode(b"\4" * 65)}, {"p256dh": "é"}])
def test_keys_that_could_not_be_used_are_refused(ann, new_device, wrong):
    given = new_device().json
    given["keys"] |= wrong
    assert refusal(ann.post("push/subscriptions", given)) == (422, "bad_option")


def test_an_endpoint_has_one_owner_who_alone_can_remove_it(ann, bob, subscribe):
    device = subscribe(ann)
    bob.post("push/subscriptions", device.json)
    for caller, left in [(ann, [bob.id]), (bob, [])]:
        response = caller.client.delete("/api/v1/push/subscriptions", device.json, "application/json")
        assert response.status_code == 204
        assert list(Subscription.objects.values_list("player", flat=True)) == left


def test_a_player_keeps_only_their_newest_subscriptions(ann, subscribe):
    devices = [subscribe(ann) for _device in range(subscriptions.MAX_PER_PLAYER + 1)]
    assert {it.endpoint for it in Subscription.objects.all()} == {it.endpoint for it in devices[1:]}


def test_a_guests_subscription_follows_them_into_an_account_and_ends_when_that_device_signs_out(subscribe):
    phone, laptop = Client(), Client()
    devices = subscribe(phone), subscribe(laptop)
    sign_up(phone)
    sign_in(laptop)
    assert reached(*devices) == [True, True]
    laptop.post("/account/sign-out/")
    assert Subscription.objects.count() == 1
    assert reached(*devices) == [True, False]


def test_a_new_password_ends_the_subscriptions_of_the_other_devices(subscribe):
    phone, laptop = sign_up(Client()), sign_in(Client())
    devices = subscribe(phone), subscribe(laptop)
    new = "another long password"
    phone.post("/account/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert reached(*devices) == [True, False]
    assert Subscription.objects.count() == 1


def test_the_language_switch_applies_to_pushes(client, subscribe):
    device = subscribe(sign_up(client))
    client.post("/me/language/", {"language": "ja"})
    reached(device)
    assert device.received[0].message["title"] == "五目並べ"


def test_subscriptions_are_exported_without_their_keys_and_erased(client, subscribe):
    device = subscribe(client)
    exported = client.get("/me/data/").getvalue().decode()
    assert [it["endpoint"] for it in json.loads(exported)["push_subscriptions"]] == [device.endpoint]
    assert device.json["keys"]["auth"] not in exported
    client.post("/me/forget/")
    assert Subscription.objects.count() == 0
