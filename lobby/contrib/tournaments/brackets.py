"""A knockout's bracket, as data for its template."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from . import tables
from .models import Entry, Pairing
from .overview import Overview
from .pairing import knockout
from .scoring import SCORES, is_level

#: At most this many matches of one round are drawn. A larger round is drawn in parts.
MOST_MATCHES = 16


@dataclass(frozen=True)
class Place:
    #: The entry is None for a bye, and for a place that is still to be won.
    entry: Entry | None
    score: float | None = None
    has_won: bool = False
    has_lost: bool = False


@dataclass(frozen=True)
class Match:
    places: list[Place]
    #: The pairing is None until the match's round is paired.
    pairing: Pairing | None
    #: The address of the game under way, or empty if there is none.
    url: str
    #: A remark such as "forfeit", where the scores do not show how the match stands or was decided.
    note: str


@dataclass(frozen=True)
class Column:
    title: str
    matches: list[Match]
    is_current: bool
    #: Whether this column is two or more rounds before the current round.
    is_early: bool
    #: Whether this column is on the right of a bracket that has the final in the middle.
    is_mirrored: bool = False


@dataclass(frozen=True)
class Drawing:
    columns: list[Column]
    #: Which part of the bracket this is, from 1, and how many there are.
    part: int
    parts: int

    @property
    def is_mirrored(self) -> bool:
        return self.columns[-1].is_mirrored


def round_title(number: int, rounds: int) -> str:
    titles = [_("Final"), _("Semi-finals"), _("Quarter-finals")]
    left = rounds - number
    return titles[left] if left < len(titles) else _("Last %(players)s") % {"players": 2 ** (left + 1)}


class Bracket:
    """The bracket of a knockout that has had its first round paired."""

    def __init__(self, overview: Overview, *, follows_round: bool = True) -> None:
        """Build the bracket. If `follows_round` is false, the current round's scores are left out."""
        self.overview, self.current = overview, overview.tournament.round
        self.standings = {it.entrant: it for it in overview.standings}
        rounds_won = {it.entrant: it.points for it in overview.standings}
        self.rounds = knockout.bracket(overview.seeded, rounds_won)
        self.pairings = {
            (it.round, entry_id): it
            for it in overview.pairings
            for entry_id in (it.first_id, it.second_id)
            if entry_id and (follows_round or it.round < self.current or not it.second_id)
        }
        self.parts = max(1, len(self.rounds[self.current - 1]) // MOST_MATCHES)

    def part_of(self, entry: Entry | None) -> int:
        """Return the part of the bracket, from 0, in which the entry began. Without an entry, return 0."""
        places = [it for match in self.rounds[0] for it in match]
        return places.index(entry.pk) * self.parts // len(places) if entry and entry.pk in places else 0

    def draw(self, part: int, most_matches: int = MOST_MATCHES) -> Drawing:
        """Draw one part of the bracket.

        An earlier round is left out if it has over `most_matches` matches.
        """
        columns = []
        for number, matches in enumerate(self.rounds, start=1):
            size = len(matches) // self.parts
            if size and (number >= self.current or len(matches) <= most_matches):
                shown = [self._match(number, it) for it in matches[part * size : (part + 1) * size]]
                title = round_title(number, len(self.rounds))
                columns.append(Column(title, shown, number == self.current, number < self.current - 1))
        return Drawing(columns, part + 1, self.parts)

    def draw_for_projector(self, turn: int) -> Drawing:
        """Draw the bracket at most 8 matches high. `turn` chooses which part of a large bracket is drawn."""
        drawing = self.draw(turn % self.parts, MOST_MATCHES // 2)
        if len(drawing.columns[0].matches) < MOST_MATCHES:
            return drawing
        *sides, middle = drawing.columns
        left = [replace(it, matches=it.matches[: len(it.matches) // 2]) for it in sides]
        right = [replace(it, matches=it.matches[len(it.matches) // 2 :], is_mirrored=True) for it in sides]
        return replace(drawing, columns=[*left, middle, *reversed(right)])

    def _match(self, number: int, match: knockout.Match) -> Match:
        tournament = self.overview.tournament
        pairing = self.pairings.get((number, match[0] or match[1] or 0))
        places = [self._place(number, it, pairing) for it in match]
        if pairing is None:
            return Match(places, None, "", "")
        url = tables.game_url(tournament, pairing.game_id) if pairing.game_id else ""
        return Match(places, pairing, url, self._note(pairing, any(it.has_won for it in places)))

    def _place(self, number: int, entry_id: int | None, pairing: Pairing | None) -> Place:
        if entry_id is None:
            return Place(None)
        standing, score = self.standings[entry_id], None
        if pairing and pairing.second_id and pairing.results:
            score = sum(SCORES[it][entry_id == pairing.second_id] for it in pairing.results)
        has_won = standing.points >= number
        return Place(self.overview.entries[entry_id], score, has_won, standing.is_out and not has_won)

    def _note(self, pairing: Pairing, has_winner: bool) -> str:
        if pairing.is_corrected and pairing.finished:
            return _("corrected")
        if pairing.is_forfeit:
            return _("forfeit")
        if len(pairing.results) < (self.overview.tournament.games or 1) or not is_level(pairing.results):
            return ""
        if not pairing.finished:
            return _("deciding game")
        return _("higher seed") if has_winner else ""
