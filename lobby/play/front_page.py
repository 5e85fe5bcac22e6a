"""What the front page says of each kind: whether someone waits to be paired, and the levels beaten."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextField, Value
from django.utils import timezone

from lobby.core.prepared import prepared
from lobby.games import Kind, Level, kinds
from lobby.models import SEEK_TIMEOUT, Block, Player, Seek, Standing


class KindCard(NamedTuple):
    kind: Kind
    #: Whether "Play now" would pair the visitor at once.
    has_opponent: bool
    beaten: list[Level]

    @property
    def next_level(self) -> Level | None:
        """The level above the strongest beaten, or else the strongest of all. None before the first win."""
        levels = list(self.kind.levels)
        return levels[min(levels.index(self.beaten[-1]) + 1, len(levels) - 1)] if self.beaten else None


def kind_cards(player: Player | None) -> list[KindCard]:
    rows = _seeks_and_levels(player.pk if player else "", timezone.now() - SEEK_TIMEOUT)
    beaten = {name: levels.split() for name, levels in rows if levels}
    return [
        KindCard(kind, (name, "") in rows, [it for it in kind.levels if it.name in beaten.get(name, ())])
        for name, kind in kinds.items()
    ]


@prepared
def _seeks_and_levels(player_id: str, renewed: datetime) -> QuerySet[Any, tuple[str, str]]:
    """Select (kind, "") where someone waits, and (kind, beaten levels), in one query for every visit."""
    seeks = (
        Seek.objects.filter(game_id="", renewed__gte=renewed, player__is_bot=False)
        .exclude(player=player_id)
        .exclude(player__in=Block.objects.filter(player=player_id).values("blocked"))
        .exclude(player__in=Block.objects.filter(blocked=player_id).values("player"))
    )
    standings = Standing.objects.filter(player=player_id).exclude(beaten_levels="")
    return seeks.values_list("kind", Value("", TextField())).union(
        standings.values_list("kind", "beaten_levels")
    )
