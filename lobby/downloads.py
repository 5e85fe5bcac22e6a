"""The files that a player can save. No file's name holds anything that a player typed."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from . import profiles, snapshots
from .actions import records
from .actions.terms import require_one_of
from .models import Message, Player, Report, Sanction, Seat
from .rules import Refusal
from .snapshots import Snapshot
from .state import name_in, state_of


def record(live: Snapshot, format_name: str) -> HttpResponse:
    formats = records.writable_formats(live.kind)
    require_one_of("format", format_name, list(formats))
    records.require_finished(live)
    # A file that gave no names gets none back.
    names = [
        seat.name if live.game.imported else name_in(live.game, seat)
        for _n, seat in sorted(live.seats.items())
    ]
    chosen = formats[format_name]
    assert chosen.write
    content = chosen.write(records.record_of(live, names))
    return attachment(content, chosen.media_type, f"{live.game.kind}-{live.game.id}.{chosen.name}")


def personal_data(player: Player) -> HttpResponse:
    """All that is stored about a player, with each game as they may see it."""
    games = []
    sent: dict[tuple[str, int | None], list[Any]] = defaultdict(list)
    for message in Message.objects.filter(game__seats__player=player).order_by("id"):
        sent[message.game_id, message.seat].append(
            {"text": message.text, "at": message.at, "address": message.address}
        )
    for seat in Seat.objects.filter(player=player).order_by("at"):
        with suppress(Refusal):
            state = state_of(snapshots.load(seat.game_id), seat.number)
            games.append({**state, "address": seat.address, "sent": sent[seat.game_id, seat.number]})
    data = {
        "player": {
            "id": player.id,
            "name": player.name,
            "created": player.created,
            "last_seen": player.last_seen,
        },
        "username": player.user.get_username() if player.user else None,
        "standings": [
            {
                "kind": it.kind,
                "won": it.won,
                "drawn": it.drawn,
                "lost": it.lost,
                "ratings": profiles.rating_history(it),
            }
            for it in profiles.standings(player)
        ],
        "blocked": list(player.blocks.values_list("blocked", flat=True)),
        "reports_made": list(Report.objects.filter(reporter=player).values("created", "game_id", "text")),
        "sanctions": list(
            Sanction.objects.filter(player=player).values("measure", "reason", "created", "until", "lifted")
        ),
        "games": games,
    }
    content = json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
    return attachment(content.encode(), "application/json", "parlour-data.json")


def attachment(content: bytes, media_type: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return HttpResponse(content, content_type=media_type, headers={"Content-Disposition": disposition})
