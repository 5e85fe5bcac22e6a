"""The template context that the pages of puzzles and of retried mistakes share."""

import json
from collections.abc import Sequence
from typing import Any

from django.apps import apps
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from lobby import services
from lobby.games import Kind
from lobby.rules import Options

from ..judging import position_after


def board_context(
    kind: Kind, options: Options, start: Sequence[str], moves: Sequence[str], *, playable: bool
) -> dict[str, Any]:
    """Return the context of the board after `start` and `moves`, seen by the seat to move after `start`."""
    (solver,) = position_after(options, start).to_act()
    position, names = position_after(options, [*start, *moves]), [_("Computer")] * 2
    return {
        "kind": kind,
        "board": services.draw_position(kind, options, position, you=solver, names=names, playable=playable),
        "is_playable": playable,
        "seat": solver,
    }


def analysis_url(kind: Kind, options: Options, start: Sequence[str], moves: Sequence[str]) -> str:
    """Return the address of the puzzle's position on the analysis board, or "" if the site has no board."""
    if not apps.is_installed("lobby.contrib.analysis"):
        return ""
    query = {
        "options": json.dumps(options.model_dump(mode="json")),
        "moves": ",".join([*start, *moves]),
        "at": str(len(start)),
    }
    return f"{reverse('lobby:analysis:board', args=[kind.name])}?{urlencode(query)}"
