"""CPU budgets, tried with visitors of known cost. The event loop's clock is fake, so minutes take no time."""

import asyncio
import selectors
from collections import Counter
from types import SimpleNamespace

import pytest

from lobby.core import budgets, ledger
from lobby.core.budgets import Payer
from lobby.rules import Refusal
from lobby.runtime.admission import LONGEST_WAIT, Admission

SCHOOL = "192.0.2.1"


class Server(selectors.DefaultSelector):
    """A simulated server. It is also the event loop's selector, and moves the clock instead of waiting."""

    def __init__(self):
        super().__init__()
        self.now, self.admission = 0.0, Admission()
        self.used, self.refused, self.waits = Counter(), Counter(), {}

    def select(self, timeout=None):
        self.now += timeout + 1e-9
        return []

    def run(self, *visitors):
        async def together():
            await asyncio.gather(*visitors)

        with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(self)) as runner:
            runner.get_loop().time = lambda: self.now
            runner.run(together())

    async def request(self, player_id, cost, *, address=SCHOOL, purpose=None, is_move=False):
        async def urgent_purpose():
            return purpose

        payer, arrived = Payer(player_id, address), self.now
        try:
            async with self.admission.admit(payer, urgent_purpose):
                self.waits.setdefault((player_id, purpose), []).append(self.now - arrived)
                await asyncio.sleep(cost)
                payer.charge(cost)
                payer.has_moved = is_move
                self.used[player_id] += cost
        except Refusal:
            self.refused[player_id] += 1

    async def repeat(self, player_id, cost, *, pause=0, seconds=60, **options):
        while self.now < seconds:
            await self.request(player_id, cost, **options)
            await asyncio.sleep(pause)

    def flood(self, player_id, **options):
        return [self.repeat(player_id, 0.05, **options) for _connection in range(20)]


@pytest.fixture
def server(settings, monkeypatch):
    settings.PARLOUR_CPU_SHARE, server = 0.2, Server()
    monkeypatch.setattr(ledger, "time", SimpleNamespace(monotonic=lambda: server.now))
    monkeypatch.setattr(budgets, "ledger", ledger.Ledger())
    return server


@pytest.mark.parametrize("greedy", ["eve", None])
def test_a_greedy_visitor_holds_under_a_quarter_of_a_core_and_delays_no_classmate(server, greedy):
    server.run(*server.flood(greedy), server.repeat("ann", 0.01, pause=1))
    assert 0.1 < server.used[greedy] / server.now < 0.17
    assert max(server.waits["ann", None]) < 0.06


def test_a_player_is_charged_on_every_network(server):
    server.run(*(server.repeat("eve", 0.05, address=f"192.0.2.{number}") for number in range(20)))
    assert server.used["eve"] / server.now < 0.17


def test_new_players_do_not_add_to_a_networks_share(server):
    greedy = [server.repeat(f"eve {number}", 0.05, seconds=300) for number in range(40)]
    server.run(*greedy, server.repeat("far", 0.01, pause=1, address="192.0.2.2"))
    assert 0.2 < (server.used.total() - server.used["far"]) / server.now < 0.25
    assert max(server.waits["far", None]) == 0


def test_a_class_of_forty_that_polls_its_reviews_is_served_evenly_and_never_refused(server):
    server.run(*(server.repeat(f"pupil {number}", 0.03, pause=0.7) for number in range(40)))
    assert not server.refused
    assert min(server.used.values()) > 0.8 * max(server.used.values())


def test_work_that_cannot_be_paid_for_in_time_is_refused_after_waiting(server):
    Payer("eve", SCHOOL).charge(100)
    server.run(server.request("eve", 0.01))
    assert (server.refused["eve"], round(server.now)) == (1, LONGEST_WAIT)


@pytest.mark.parametrize("player", ["eve 0", "ann"])
def test_neither_an_overdrawn_player_nor_a_classmate_waits_to_move_or_to_see_their_game(server, player):
    floods = [it for number in range(5) for it in server.flood(f"eve {number}")]
    moving = server.repeat(player, 0.01, pause=0.05, purpose="acting", is_move=True)
    server.run(*floods, moving, server.repeat(player, 0.03, pause=2, purpose="reading"))
    assert max(server.waits[player, "acting"] + server.waits[player, "reading"]) == 0


def test_a_reserve_is_small_and_is_not_spent_on_another_purpose(server):
    moving = server.repeat("eve", 0.01, pause=1, purpose="acting")
    server.run(*server.flood("eve", purpose="reading"), *server.flood("eve"), moving)
    assert server.used["eve"] / server.now < 0.2
    assert max(server.waits["eve", "acting"]) == 0


def test_nothing_is_kept_for_a_visitor_who_has_left(server):
    server.run(*server.flood("eve", seconds=5))
    server.now += 200
    budgets.ledger.forget_full_accounts()
    assert (len(budgets.ledger), len(server.admission._queues)) == (0, 0)


def test_a_visitors_requests_run_one_at_a_time_unless_one_waits_for_an_engine(server):
    async def wait_for_an_engine():
        payer = Payer("ann", SCHOOL)
        with budgets.paid_by(payer):
            async with server.admission.admit(payer, urgent_purpose=None):
                budgets.end_turn()
                await asyncio.sleep(5)

    server.run(wait_for_an_engine(), server.request("ann", 0.3), server.request("ann", 0.3))
    assert server.waits["ann", None] == pytest.approx([0, 0.3], abs=0.001)


def test_a_networks_requests_run_one_at_a_time_even_while_it_is_in_credit(server):
    server.run(*(server.request(f"pupil {number}", 0.1) for number in range(3)))
    assert [wait for (wait,) in server.waits.values()] == pytest.approx([0, 0.1, 0.2], abs=0.001)
