"""Reading a whole tournament, with its standings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lobby import services
from lobby.models import Player, is_id

from . import scoring
from .models import Entry, Pairing, Ruling, State, Tournament
from .scoring import Encounter, Points, Standing
from .states import Headcount


@dataclass(frozen=True)
class Row:
    entry: Entry
    standing: Standing
    #: The rank that pages show. It is None before the first round, and for a player who was removed.
    place: int | None
    #: Whether the organiser has corrected one of the entry's results.
    is_corrected: bool


def find(tournament_id: str) -> Tournament:
    """The tournament, or `not_found`."""
    if is_id(tournament_id) and (found := Tournament.objects.playable().filter(pk=tournament_id).first()):
        return found
    raise services.not_found()


def organiser_ids(tournament: Tournament) -> set[str | None]:
    return {tournament.organiser_id, *tournament.co_organisers.values_list("pk", flat=True)}


def without_banned_organisers(tournaments: Iterable[Tournament]) -> list[Tournament]:
    """For public lists, where a banned player's words must not stay."""
    tournaments = list(tournaments)
    organisers = [it.organiser_id for it in tournaments if it.organiser_id]
    banned = services.unseatable(organisers) if organisers else set()
    return [it for it in tournaments if it.organiser_id not in banned]


class Overview:
    """A tournament's entries and pairings, read in two queries, and scored."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        # Pairings first: an entry is never deleted once it has one, so each finds its entries.
        self.pairings = list(tournament.pairings.order_by("pk"))
        self.entries = {it.pk: it for it in tournament.entries.select_related("player").order_by("pk")}
        self.encounters = [
            Encounter(it.first_id, it.second_id, it.results if it.finished else (), it.round, it.is_forfeit)
            for it in self.pairings
        ]
        paired = {entrant for it in self.encounters for entrant in (it.first, it.second)}
        ranked = [pk for pk, entry in self.entries.items() if entry.state != State.REMOVED or pk in paired]
        #: The entries in a knockout's bracket, the top seed first.
        self.seeded = [
            pk for _seed, pk in sorted((it.seed, it.pk) for it in self.entries.values() if it.seed)
        ]
        self.standings, points = scoring.score(
            tournament.format,
            self.seeded or ranked,
            self.encounters,
            games=tournament.games or 1,
            has_fide_tiebreaks=tournament.has_fide_tiebreaks,
        )
        self.rows = self._rows()
        self._points = {it.pk: gained for it, gained in zip(self.pairings, points, strict=True)}

    def _rows(self) -> list[Row]:
        """Put removed players last, so that the others move up."""
        tournament = self.tournament
        # One that ended before causes were stored had ranked them with the others, and keeps its places.
        keeps_places = tournament.is_finished and not tournament.end_cause
        removed = {pk for pk, it in self.entries.items() if it.state == State.REMOVED and not keeps_places}
        corrected = {pk for it in self.pairings if it.is_corrected for pk in (it.first_id, it.second_id)}
        rows, ranks = [], dict[tuple[bool, int], int]()
        for number, standing in enumerate(
            sorted(self.standings, key=lambda it: it.entrant in removed), start=1
        ):
            pk = standing.entrant
            rank = ranks.setdefault((pk in removed, standing.rank), number)
            place = rank if tournament.round and pk not in removed else None
            rows.append(Row(self.entries[pk], standing._replace(rank=rank), place, pk in corrected))
        return rows

    @cached_property
    def headcount(self) -> Headcount:
        return Headcount.of(entry.state for entry in self.entries.values())

    @cached_property
    def rulings(self) -> list[Ruling]:
        """The newest first, except that those made while an organiser was playing come before the rest."""
        related = [
            "entry__player",
            "organiser_entry__player",
            "pairing__first__player",
            "pairing__second__player",
        ]
        rulings = self.tournament.rulings.select_related(*related).order_by("-pk")
        return sorted(rulings, key=lambda it: it.organiser_entry_id is None)

    def points_of(self, pairing: Pairing) -> Points | None:
        return self._points[pairing.pk] if pairing.finished else None

    def entries_of(self, pairing: Pairing) -> tuple[Entry, Entry | None]:
        return self.entries[pairing.first_id], self.entries[pairing.second_id] if pairing.second_id else None

    def entry_of(self, player: Player | None) -> Entry | None:
        return self._by_player.get(player.pk) if player else None

    def is_organiser(self, player: Player | None) -> bool:
        return player is not None and player.pk in self._organiser_ids

    @cached_property
    def _by_player(self) -> dict[str | None, Entry]:
        return {entry.player_id: entry for entry in self.entries.values()}

    @cached_property
    def _organiser_ids(self) -> set[str | None]:
        return organiser_ids(self.tournament)
