"""Who stays in a knockout, and who is eliminated. The caller holds the tournament's lock."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone

from lobby import services
from lobby.rules import Refusal, gettext_noop

from ..models import GONE, Entry, Pairing, State, Tournament
from ..scoring import MOST_DECIDERS, losing_sides
from ..states import REST
from .changes import set_state


def settle(tournament: Tournament, pairing: Pairing) -> None:
    """Eliminate the losers of a finished pairing. After a correction, this also brings its winner back."""
    losers = _losers(tournament, pairing, pairing.results)
    for entry in pairing.seats(0):
        if entry in losers and entry.state not in GONE:
            set_state(entry, State.ELIMINATED)
        elif entry not in losers and entry.state == State.ELIMINATED:
            set_state(entry, State.ACTIVE)


def is_out(tournament: Tournament, entry: Entry) -> bool:
    """Return whether the entry has lost its place in a knockout's bracket, or never had one."""
    if not (tournament.is_knockout and tournament.round):
        return False
    latest = tournament.pairings.filter(Q(first=entry) | Q(second=entry)).order_by("round").last()
    if latest is None:
        return True
    return bool(latest.finished and latest.second_id) and entry in _losers(tournament, latest, latest.results)


def check_correction(tournament: Tournament, pairing: Pairing, results: Sequence[str]) -> None:
    """Refuse results that cannot lead to a winner, or that would change a round already paired."""
    games = tournament.games or 1
    if not games <= len(results) <= games + MOST_DECIDERS:
        raise Refusal("bad_option", gettext_noop("Give one result for each game of the pairing."))
    losers = _losers(tournament, pairing, results)
    if pairing.round < tournament.round and losers != _losers(tournament, pairing, pairing.results):
        message = gettext_noop("The next round has been paired, so who went through cannot be changed.")
        raise services.not_allowed(message)
    # Each result belongs to the game in the same position, so a deciding game cannot follow a forfeit.
    if not (losers or (tournament.is_running and len(results) == len(pairing.game_ids))):
        raise Refusal("bad_option", gettext_noop("This pairing cannot get a deciding game. Choose a winner."))


def apply_correction(tournament: Tournament, pairing: Pairing) -> None:
    """Update who is eliminated after a correction.

    A pairing that is now level is reopened for a deciding game, and so is its round.
    """
    if pairing.round < tournament.round:
        return
    settle(tournament, pairing)
    if not _losers(tournament, pairing, pairing.results):
        pairing.finished, pairing.next_game_at = None, timezone.now() + REST
        pairing.save(update_fields=["finished", "next_game_at"])
        tournament.round_ended = tournament.next_round_at = None


def _losers(tournament: Tournament, pairing: Pairing, results: Sequence[str]) -> list[Entry]:
    first, second = pairing.seats(0)
    sides = losing_sides(
        results, tournament.games or 1, is_first_higher=(first.seed or 0) < (second.seed or 0)
    )
    return [(first, second)[side] for side in sides]
