"""Recording what organisers decide, for everyone to see. The caller holds the tournament's lock."""

from ..models import Entry, Pairing, Ruling, Tournament
from ..overview import organiser_ids


def record(
    tournament: Tournament,
    action: Ruling.Action,
    *,
    entry: Entry | None = None,
    pairing: Pairing | None = None,
) -> None:
    """Record a ruling once, however often it is made. Before the first round there is no result to affect."""
    if not tournament.round:
        return
    playing = list(tournament.entries.filter(player__in=organiser_ids(tournament) - {None}).order_by("pk"))
    in_pairing = [it for it in playing if pairing and it.pk in (pairing.first_id, pairing.second_id)]
    defaults = {"organiser_entry": (in_pairing or playing)[0]} if playing else {}
    tournament.rulings.update_or_create(action=action, entry=entry, pairing=pairing, defaults=defaults)
