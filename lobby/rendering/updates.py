"""The frame that turns one state of a game's page into the next. `game.js` applies it."""

from typing import Any

from lobby.models import Opponent, Status
from lobby.play import timing
from lobby.play.snapshots import Snapshot

from . import move_list
from .game_page import GamePage
from .parts import LazyHtml

Frame = dict[str, Any]
#: The parts that depend on who is connected.
PRESENCE_PARTS = ("who_0", "who_1", "controls")


def whole(page: GamePage) -> Frame:
    return _parts_frame(page, list(page.parts))


def since_state(shown: str, page: GamePage) -> Frame | None:
    """For a socket that has just opened. `shown` is the `GamePage.state` that its page shows."""
    if shown == page.state:
        return None
    if shown.rpartition(".")[0] == page.state.rpartition(".")[0]:
        return _parts_frame(page, [name for name in PRESENCE_PARTS if name in page.parts]) | {"after": shown}
    return whole(page)


def between(before: GamePage, after: GamePage) -> Frame | None:
    if before.state == after.state:
        return None
    if before.you != after.you:
        return whole(after)
    if _is_ordinary_move(before, after):
        return _move_frame(before, after)
    changed = [name for name, part in after.parts.items() if part != before.parts[name]]
    edits = None
    if (
        "board" in changed
        and _is_at_most_a_move_on(before, after)
        and (edits := _board_edits(before, after)) is not None
    ):
        changed.remove("board")
    return _parts_frame(after, changed) | (edits or {}) | {"after": before.state}


def _parts_frame(page: GamePage, names: list[str]) -> Frame:
    parts = {name: str(page.parts[name]) for name in names}
    return {"type": "parts", "state": page.state, "title": page.title, "parts": parts}


def _is_ordinary_move(before: GamePage, after: GamePage) -> bool:
    """Whether one move is all that happened, and the game goes on."""
    old, new = before.snapshot, after.snapshot
    return (
        new.game.version == old.game.version + 1
        and len(new.moves) == len(old.moves) + 1
        and new.game.status == old.game.status == Status.ACTIVE
        and not old.position.in_setup()
        and not (timing.is_first_move_limited(old) or timing.is_first_move_limited(new))
        and after.state.partition(".")[2] == before.state.partition(".")[2]
    )


def _is_at_most_a_move_on(before: GamePage, after: GamePage) -> bool:
    return before.snapshot.moves in (after.snapshot.moves, after.snapshot.moves[:-1])


def _move_frame(before: GamePage, after: GamePage) -> Frame:
    """Keys whose value the page already has are left out."""
    snapshot, you, headline = after.snapshot, after.you, after.headline
    game, (narration, cue) = snapshot.game, after.narration
    frame: Frame = {
        "type": "move",
        "version": game.version,
        "number": len(snapshot.moves),
        "move": move_list.public_text(snapshot.kind, snapshot.moves[-1].move),
        "to_act": game.to_act,
        "mood": headline.mood,
        "headline": headline.text,
        "told": narration,
    }
    if cue != "move":
        frame["cue"] = cue
    if headline.detail != before.headline.detail:
        frame["detail"] = headline.detail
    if game.clock_seconds:
        frame["clocks"] = [round(seconds, 2) for seconds in timing.remaining(snapshot, after.now)]
    if (edits := _board_edits(before, after)) is None:
        frame["parts"] = {"board": snapshot.kind.draw(after.board)}
    else:
        frame |= edits
    if you is not None:
        if after.turn != before.turn:
            frame["turn"] = after.turn
        if _may_change_controls(before.snapshot, snapshot) and after.controls != before.controls:
            _add_controls(frame, before.controls, after.controls)
    return frame


def _may_change_controls(old: Snapshot, new: Snapshot) -> bool:
    """False for most moves between two people, which saves a quarter of the frame's cost."""
    game, position, count = old.game, new.position, len(old.moves)
    return bool(
        count < 2
        or old.kind.has_chance
        or old.moves[-1].seat == old.moves[-2].seat
        or game.offer
        or game.last_offer != new.game.last_offer
        or game.opponent == Opponent.COMPUTER
        or any(map(position.is_final, (count - 2, count - 1, count)))
        or any(old.position.is_safe(seat) != position.is_safe(seat) for seat in (0, 1))
        or any(seat.offers_refused for seat in old.seats.values())
        or any(it.gone_since for it in old.presence.values())
    )


def _add_controls(frame: Frame, before: LazyHtml, after: LazyHtml) -> None:
    """Against the computer, the hint button is turned on or off at every move. Other changes are rare."""
    old, new = before.args[1], after.args[1]
    if old | {"can_hint": new["can_hint"]} == new:
        frame["can_hint"] = new["can_hint"]
    else:
        frame.setdefault("parts", {})["controls"] = str(after)


def _board_edits(before: GamePage, after: GamePage) -> Frame | None:
    changes = after.snapshot.kind.board_changes(before.board, after.board)
    return None if changes is None else changes.edits
