"""Reads a tournament's pairings, and caches those of a long tournament in the process.

A finished pairing changes only by a correction or, if it is a bye, when the tournament ends. The cache is
therefore valid until one of those happens.
"""

import threading
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from . import scoring
from .models import Pairing, Tournament
from .scoring import Encounter, Scores

#: A tournament with fewer pairings than this is read in a few milliseconds, and is not cached.
FEWEST_KEPT = 200
#: The most pairings that a process caches, over all tournaments. It is enough for the largest round robin.
MOST_KEPT = 40_000
SCORES_KEPT = 3
#: The JSON of settled pairings is kept in pieces of so many.
PIECE = 100


@dataclass(frozen=True)
class History:
    """A tournament's pairings in order, with cached scores.

    Threads share the pairings, so never change one.
    """

    pairings: list[Pairing] = field(default_factory=list)
    #: Each pairing as `scoring` takes it, in the same order.
    encounters: list[Encounter] = field(default_factory=list)
    #: How many pairings come before the first that is unfinished.
    settled: int = 0
    corrected: list[Pairing] = field(default_factory=list)
    #: The arguments of the latest calls of `score`, each with its result.
    scored: list[tuple[object, Scores]] = field(default_factory=list)
    #: The JSON of the first pairings, in pieces, by the entries' public ids.
    serialized: dict[tuple[str, ...], list[bytes]] = field(default_factory=dict)
    #: The tournament's version when it was read. A correction, and the tournament's end, raise it.
    version: int | None = None

    @property
    def unfinished(self) -> list[Pairing]:
        return [it for it in self.pairings[self.settled :] if not it.finished]

    def score(self, format: str, entrants: list[int], encounters: list[Encounter], **rules: Any) -> Scores:
        """Return `scoring.score`, which is worked out again only if its arguments have changed."""
        arguments = format, entrants, encounters, rules
        for earlier, scores in list(self.scored):
            if earlier == arguments:
                return scores
        scores = scoring.score(format, entrants, encounters, **rules)
        self.scored[:] = [(arguments, scores), *self.scored[: SCORES_KEPT - 1]]
        return scores

    def followed_by(self, pairings: Sequence[Pairing]) -> "History":
        """Return the history with these pairings in place of all that were not settled."""
        encounters = [
            Encounter(it.first_id, it.second_id, it.results if it.finished else (), it.round, it.is_forfeit)
            for it in pairings
        ]
        read_again = {it.pk for it in pairings}
        return replace(
            self,
            pairings=[*self.pairings[: self.settled], *pairings],
            encounters=[*self.encounters[: self.settled], *encounters],
            settled=self.settled + len(list(takewhile(lambda it: it.finished, pairings))),
            corrected=[
                *(it for it in self.corrected if it.pk not in read_again),
                *(it for it in pairings if it.is_corrected),
            ],
            serialized={
                ids: pieces[: self.settled // PIECE] for ids, pieces in self.serialized.copy().items()
            },
        )


_kept: OrderedDict[str, History] = OrderedDict()
_lock = threading.Lock()


def read(tournament: Tournament, *, is_changing: bool = False) -> History:
    """Return a tournament's history.

    Pass `is_changing` in a transaction that may yet be rolled back, so that nothing is cached from it.
    """
    with _lock:
        known = _kept.get(tournament.pk)
    if known is None:
        known = History()
    elif known.version != tournament.version:
        known = replace(known, settled=_still_settled(known, tournament))
    known = replace(known, version=tournament.version)
    last_settled = known.pairings[known.settled - 1] if known.settled else None
    pairings = tournament.pairings.order_by("pk")
    if last_settled:
        pairings = pairings.filter(round__gte=last_settled.round, pk__gt=last_settled.pk)
    if is_changing:
        known = replace(known, scored=list(known.scored))
    history = known.followed_by(list(pairings))
    if len(history.pairings) >= FEWEST_KEPT and not is_changing:
        with _lock:
            _kept[tournament.pk] = history
            _kept.move_to_end(tournament.pk)
            while len(_kept) > 1 and sum(len(it.pairings) for it in _kept.values()) > MOST_KEPT:
                _kept.popitem(last=False)
    return history


def _still_settled(history: History, tournament: Tournament) -> int:
    """Return how many of the settled pairings come before the first that may have changed."""
    known = {it.pk: it.results for it in history.corrected}
    stored = dict(tournament.pairings.filter(original_results__isnull=False).values_list("pk", "results"))
    changed = [pk for pk in known.keys() | stored.keys() if known.get(pk) != stored.get(pk)]
    indexes = [bisect_left(history.pairings, pk, key=lambda it: it.pk) for pk in changed]
    if tournament.is_finished:
        # The end, or a correction after it, decides whether the last round's byes count.
        indexes.append(bisect_left(history.pairings, tournament.round, key=lambda it: it.round))
    return min([history.settled, *indexes])
