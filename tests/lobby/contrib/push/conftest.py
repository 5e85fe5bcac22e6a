import json
import threading

import pytest
from django.test import Client

from lobby.contrib.push import sending
from tests.support.api import accepted
from tests.support.push_service import PushService

DAY = 86400
SLOW_GAME = {"time_control": {"per_move": 3 * DAY}}


def join_senders():
    for thread in threading.enumerate():
        if thread.name == sending.THREAD_NAME:
            thread.join()


def deliver():
    """Run the sending job, wait for its threads, and run it again to record their results."""
    sending.run()
    join_senders()
    sending.run()


@pytest.fixture(autouse=True)
def service(settings):
    with PushService() as running:
        settings.PARLOUR_PUSH_ORIGINS = [running.origin]
        yield running
    join_senders()
    while not sending._results.empty():
        sending._results.get()


@pytest.fixture
def new_device(service):
    return lambda: service.subscribe(accepted(Client().get("/api/v1/push/key"))["key"])


@pytest.fixture
def subscribe(new_device):
    """Return a function that subscribes a new device, for a caller of the API or a browser's session."""

    def subscribe(who, **headers):
        device = new_device()
        if isinstance(who, Client):
            response = who.post("/push/subscription/", {"subscription": json.dumps(device.json)})
            assert response.status_code == 204
        else:
            accepted(who.post("push/subscriptions", device.json, **headers), 201)
        return device

    return subscribe
