"""Budgets on an in-process site. The ledger's clock stands still, so a debt stays until the test ends."""

import asyncio
import json
import os
from types import SimpleNamespace

import pytest
from asgiref.sync import sync_to_async
from channels.testing import HttpCommunicator
from redis import Redis

from lobby.core import budgets, ledger
from lobby.core.budgets import Payer
from lobby.core.ledger import Account, Ledger
from lobby.engines import client as engines
from lobby.rules import Refusal
from lobby.runtime import admission
from tests.support.sockets import TIMEOUT, async_test, next_frame, running_site

SCHOOL = "192.0.2.1"
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _budgets(settings, monkeypatch):
    # The share is so large that nobody is overdrawn by what a slow machine really spends.
    settings.PARLOUR_CPU_SHARE = 100
    monkeypatch.setattr(ledger, "time", SimpleNamespace(monotonic=lambda: 1000.0))
    monkeypatch.setattr(budgets, "ledger", Ledger())
    monkeypatch.setattr(admission, "LONGEST_WAIT", 0.05)


def overdraw(account):
    budgets.ledger.charge(account, 1e9)


def used(account):
    return budgets.ledger.delay(account, saved=1) * account.rate


async def fetch(site, path, caller=None, body=None, **headers):
    headers |= {"host": "testserver", "content-type": "application/json"}
    if caller:
        headers["authorization"] = f"Bearer {caller.player['token']}"
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    method, content = ("POST", json.dumps(body).encode()) if body else ("GET", b"")
    communicator = HttpCommunicator(site.application, method, path, content, encoded)
    communicator.scope["client"] = (SCHOOL, 1)
    response = await communicator.get_response(TIMEOUT)
    await communicator.wait(TIMEOUT)
    return response


@async_test
async def test_a_request_is_charged_the_time_of_its_view_with_or_without_a_player(ann, client, monkeypatch):
    await sync_to_async(client.post)("/me/", {"name": "Wren"})
    guest = await sync_to_async(client.session.get)("parlour_player")
    spent = []

    def costly(request):
        spent.append(1)
        return False

    monkeypatch.setattr(budgets, "time", SimpleNamespace(thread_time=lambda: len(spent)))
    monkeypatch.setattr("lobby.players.identity.was_signed_out", costly)
    async with running_site() as site:
        await fetch(site, "/")
        await fetch(site, "/", ann)
        await fetch(site, "/", cookie=f"sessionid={client.session.session_key}")
        await fetch(site, "/", cookie="sessionid=forged-session-key")
    assert [round(used(Payer(it, SCHOOL).own)) for it in (None, ann.id, guest)] == [2, 1, 1]
    assert round(used(Payer(None, SCHOOL).network)) == 4


@async_test
async def test_an_overdrawn_visitor_is_refused_in_their_language_but_a_hosts_pages_are_not(ann, bob):
    overdraw(Payer(ann.id, SCHOOL).own)
    overdraw(Payer(None, SCHOOL).own)
    async with running_site() as site:
        call = await fetch(site, "/api/v1/games", ann)
        page = await fetch(site, "/", accept="text/html", cookie="django_language=ca")
        assert await site.bot("/ws/parlour-lobby/", ann) is None
        assert (await fetch(site, "/api/v1/games", bob))["status"] == 200
        assert (await fetch(site, "/robots.txt"))["status"] == 200
    assert (call["status"], json.loads(call["body"])["code"]) == (429, "rate_limited")
    assert (page["status"], dict(page["headers"])[b"retry-after"]) == (429, b"60")
    assert b'lang="ca"' in page["body"]


@pytest.mark.parametrize("account", ["own", "network"])
@async_test
async def test_an_overdrawn_player_can_still_open_and_play_their_own_game_only(start, ann, eve, account):
    game = await sync_to_async(start)()
    for player in (ann, eve):
        for address in (SCHOOL, None):
            overdraw(getattr(Payer(player.id, address), account))
    path = f"/api/v1/games/{game['id']}"
    async with running_site() as site:
        assert (await fetch(site, path, eve))["status"] == 429
        assert (await fetch(site, path, ann))["status"] == 200
        assert (await fetch(site, f"{path}/actions", ann, {"action": "move", "move": "h8"}))["status"] == 200
        assert used(Payer(ann.id, SCHOOL).reserve("acting")) == 0
        assert used(Payer(ann.id, SCHOOL).reserve("reading")) > 0
        socket = await site.bot(f"/ws/gomoku/{game['id']}/", ann)
        await socket.send_json_to({"action": "resign", "ref": 1})
        await next_frame(socket, "ack")
        assert (await fetch(site, path, ann))["status"] == 429


@async_test
async def test_a_move_on_a_socket_is_charged_to_the_mover_and_not_to_their_reserve(start, ann):
    game, payer = await sync_to_async(start)(), Payer(ann.id, None)
    async with running_site() as site:
        socket = await site.bot(f"/ws/gomoku/{game['id']}/", ann)
        await next_frame(socket, lambda frame: "view" in frame)
        overdraw(payer.network)
        before = used(payer.own)
        await socket.send_json_to({"action": "move", "move": "h8", "ref": 1})
        await next_frame(socket, "ack")
        assert used(payer.own) > before
        assert used(payer.reserve("frames")) == 0
        for ref in (2, 3):
            await socket.send_json_to({"action": "move", "move": "h8", "ref": ref})
            await next_frame(socket, "error")
        assert used(payer.reserve("frames")) > 0


def test_an_engine_job_is_charged_and_refused_once_that_is_overdrawn():
    payer = Payer("ann", SCHOOL)
    engines.run(os.getpid, player_id="ann", address=SCHOOL)
    assert all(used(account) > 0 for account in payer.engines)
    with budgets.paid_by(payer):
        engines.run(os.getpid)
        overdraw(payer.engines[0])
        assert engines.run(os.getpid), "a request that has begun is not refused halfway"
    with pytest.raises(Refusal, match="rate_limited"):
        engines.run(os.getpid, player_id="ann")
    assert engines.run(os.getpid, player_id="bob", address=SCHOOL)


@async_test
async def test_a_task_is_charged_for_its_own_steps_and_can_be_cancelled(monkeypatch):
    clock, payer = SimpleNamespace(now=0), Payer("ann", None)
    monkeypatch.setattr(budgets, "time", SimpleNamespace(thread_time=lambda: clock.now))

    async def work():
        try:
            clock.now += 1
            await asyncio.Event().wait()
        finally:
            clock.now += 2

    async def charged():
        await budgets.measured(work(), payer)

    task = asyncio.create_task(charged())
    await asyncio.sleep(0)
    clock.now += 100
    task.cancel()
    await asyncio.wait([task])
    assert (task.cancelled(), payer.spent) == (True, 3)


def test_budgets_are_off_when_rate_limits_are(settings):
    settings.PARLOUR_RATE_LIMITS = False
    overdraw(Payer("ann", None).engines[0])
    assert engines.run(os.getpid, player_id="ann")


@pytest.mark.system
@async_test
async def test_processes_that_share_redis_share_a_budget(redis, settings, monkeypatch):
    settings.PARLOUR_RATE_LIMIT_STORE = url = redis.new_database()
    account, processes = Account("ann", rate=0.001, window=1500), [Ledger(), Ledger()]
    for process in processes:
        monkeypatch.setattr(budgets, "ledger", process)
        process.charge(account, 1)
        assert not process.delay(account)
        await budgets.synchronize()
    assert processes[1].delay(account)
    with Redis.from_url(url) as store:
        assert store.pttl("parlour:cpu:ann") > 0
