"""The front page's three lists."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Self

from django.template.loader import render_to_string
from django.utils.translation import get_language

from ..games import kinds
from ..listings import Listing, listed, listings, unfinished_of
from ..models import Player, Status
from . import words

OPEN_SHOWN = 50
ACTIVE_SHOWN = 20
PLAYERS_A_QUERY = 500


@dataclass
class Lists:
    """One reading, which serves any number of visitors."""

    open: list[Listing]
    active: list[Listing]
    own: dict[str, list[Listing]]
    _rendered: dict[object, str] = field(default_factory=dict)

    @classmethod
    def read(cls, player_ids: Collection[str]) -> Self:
        own: dict[str, list[Listing]] = defaultdict(list)
        ordered = sorted(player_ids)
        for start in range(0, len(ordered), PLAYERS_A_QUERY):
            some = set(ordered[start : start + PLAYERS_A_QUERY])
            for row in listings(unfinished_of(some)):
                for player_id in some & {seat.player_id for seat in row.seats.values()}:
                    own[player_id].append(row)
        waiting = listings(listed(Status.OPEN), OPEN_SHOWN)
        return cls(waiting, listings(listed(Status.ACTIVE), ACTIVE_SHOWN), own)

    def render(self, player: Player | None) -> dict[str, str]:
        own = self.own.get(player.pk, []) if player else []
        return {
            "own_games": self._part("own_games", own, player),
            "open_games": self._part("open_games", self.open, player),
            "active_games": self._part("active_games", self.active, player),
        }

    def _part(self, name: str, rows: list[Listing], player: Player | None) -> str:
        seats = [_seat_in(row, player) for row in rows]
        # Visitors who have no game in a list all see it alike.
        key = (name, get_language(), player.pk if player and any(s is not None for s in seats) else None)
        if key not in self._rendered:
            context = {"rows": [_row(row, you) for row, you in zip(rows, seats, strict=True)]}
            self._rendered[key] = render_to_string(f"lobby/parts/{name}.html", context)
        return self._rendered[key]


def _seat_in(row: Listing, player: Player | None) -> int | None:
    return next((n for n, seat in row.seats.items() if player and seat.player_id == player.pk), None)


def _row(row: Listing, you: int | None) -> dict[str, Any]:
    names = words.names_of(row.seats)
    return {
        "game": row.game,
        "url": row.game.get_absolute_url(),
        "kind": kinds[row.game.kind],
        "terms": words.terms(row.game, row.options),
        "names": [names[number] for number in sorted(row.seats)],
        "opponent": names[1 - you] if you is not None else None,
        "message": row.message,
        "is_yours": you is not None,
        "your_turn": row.game.status == Status.ACTIVE and you in row.game.to_act,
    }
