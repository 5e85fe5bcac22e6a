"""Any order of playing, signing up, in and out, and deleting, on several devices, against a simple model."""

from dataclasses import dataclass, field

import pytest
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from lobby.models import Game, Player, Seat, Standing

devices = st.integers(0, 2)
picks = st.integers(0, 5)
mostly = st.sampled_from([True, True, False])


@dataclass(eq=False)
class Person:
    """A person in the model: a guest, or an account if they have a username."""

    games: set = field(default_factory=set)
    username: str = ""
    password: str = "a-long-password"


class Devices(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.clients = [Client() for _device in range(3)]
        self.people = [Person() for _device in range(3)]
        self.accounts, self.games, self.sign_ups = [], [], 0

    def teardown(self):
        try:
            for device in range(3):
                self.look(device)
        finally:
            transaction.set_rollback(True)
            self.transaction.__exit__(None, None, None)

    def post(self, device, path, **form):
        response = self.clients[device].post(path, form)
        assert response.status_code == 302, (path, response.status_code)
        return response.url

    def seat(self, url, *people):
        self.games.append(url)
        for person in people:
            person.games.add(url)

    def sign_out_everywhere(self, account, but=None):
        self.people = [Person() if it is account and n != but else it for n, it in enumerate(self.people)]

    def device_of(self, pick, *, signed_in):
        found = [n for n, person in enumerate(self.people) if bool(person.username) == signed_in]
        return found[pick % len(found)]

    def guest_device(self, pick, plays_first):
        device = self.device_of(pick, signed_in=False)
        if plays_first:
            self.play_the_computer(device)
        return device

    def has_guest(self):
        return not all(person.username for person in self.people)

    def has_user(self):
        return any(person.username for person in self.people)

    @initialize(signed_in=st.sampled_from([2, 3, 0]))
    def share_an_account(self, signed_in):
        """Start with several devices on one account, which a short random run would seldom reach."""
        if signed_in:
            self.sign_up(0, plays_first=False)
        for _device in range(1, signed_in):
            self.sign_in(0, 0, plays_first=False)

    @rule(device=devices)
    def play_the_computer(self, device):
        self.seat(self.post(device, "/gomoku/", opponent="computer"), self.people[device])

    @rule(device=devices, other=devices, resigns=st.booleans())
    def play_each_other(self, device, other, resigns):
        pair = self.people[device], self.people[other]
        if pair[0] is pair[1]:
            return
        url = self.post(device, "/gomoku/", opponent="invite")
        self.post(other, url, action="join")
        self.seat(url, *pair)
        if resigns:
            self.post(other, url, action="resign")
            self.post(other, url, action="offer_rematch")

    @precondition(lambda self: self.games)
    @rule(device=devices, pick=picks)
    def ask_for_a_rematch(self, device, pick):
        """Offer a rematch, which may well be refused.

        If it is agreed, the same two people get the new game.
        """
        url = self.games[pick % len(self.games)]
        response = self.clients[device].post(url, {"action": "offer_rematch"})
        if response.status_code == 302 and response.url not in self.games:
            self.seat(response.url, *(it for it in {*self.people, *self.accounts} if url in it.games))

    @precondition(has_guest)
    @rule(pick=picks, plays_first=mostly)
    def sign_up(self, pick, plays_first):
        device = self.guest_device(pick, plays_first)
        person, self.sign_ups = self.people[device], self.sign_ups + 1
        person.username = f"user{'x' * self.sign_ups}"
        passwords = {"password1": person.password, "password2": person.password}
        self.post(device, "/account/sign-up/", username=person.username, **passwords)
        self.accounts.append(person)

    @precondition(lambda self: self.accounts and self.has_guest())
    @rule(pick=picks, which=picks, plays_first=mostly)
    def sign_in(self, pick, which, plays_first):
        device, account = self.guest_device(pick, plays_first), self.accounts[which % len(self.accounts)]
        self.post(device, "/account/sign-in/", username=account.username, password=account.password)
        account.games |= self.people[device].games
        self.people[device] = account

    @precondition(has_user)
    @rule(pick=picks)
    def sign_out(self, pick):
        device = self.device_of(pick, signed_in=True)
        self.post(device, "/account/sign-out/")
        self.people[device] = Person()

    @precondition(has_user)
    @rule(pick=picks)
    def change_password(self, pick):
        device = self.device_of(pick, signed_in=True)
        account = self.people[device]
        old, account.password = account.password, f"{account.password}!"
        new = {"new_password1": account.password, "new_password2": account.password}
        self.post(device, "/account/password/", old_password=old, **new)
        self.sign_out_everywhere(account, but=device)

    @rule(device=devices)
    def delete(self, device):
        person = self.people[device]
        self.post(device, "/me/forget/", password=person.password)
        self.accounts = [account for account in self.accounts if account is not person]
        self.sign_out_everywhere(person)

    def look(self, device):
        """Assert that the device can open exactly its person's games, which are all private.

        It is called only at the end, since a page view may repair a session.
        """
        opened = {url for url in self.games if self.clients[device].get(url).status_code == 200}
        assert opened == self.people[device].games

    @invariant()
    def accounts_hold_their_games(self):
        for account in self.accounts:
            games = Game.objects.played_by(Player.objects.get(user__username=account.username))
            assert {game.get_absolute_url() for game in games} == account.games

    @invariant()
    def no_deleted_player_has_a_live_seat_or_a_standing(self):
        assert not Seat.objects.filter(player__is_deleted=True, game__in=Game.objects.unfinished()).exists()
        assert not Standing.objects.filter(player__is_deleted=True).exists()

    @invariant()
    def somebody_can_still_reach_each_live_seat(self):
        people = {*self.people, *self.accounts}
        for game in Game.objects.active().prefetch_related("seats"):
            holders = sum(game.get_absolute_url() in person.games for person in people)
            assert holders == sum(bool(seat.player_id) for seat in game.seats.all())


@pytest.fixture
def _unlimited(settings):
    settings.PARLOUR_RATE_LIMITS = False


@pytest.mark.usefixtures("_unlimited")
def test_no_order_of_events_loses_a_guests_games_or_seats_a_deleted_player():
    run_state_machine_as_test(
        Devices,
        settings=settings(
            max_examples=20,
            stateful_step_count=14,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
