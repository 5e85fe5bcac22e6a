"""A game's page, as one viewer sees it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from .. import timing
from ..actions.hints import can_ask_for_hint
from ..actions.offers import check_offer
from ..games import Board, kinds
from ..models import Offer, Status
from ..refusals import words_of
from ..rules import Refusal
from ..snapshots import Snapshot
from . import links, players, remembered, words
from .lines import Html
from .words import Headline


@dataclass(frozen=True)
class Page:
    title: str
    #: HTML by the id of the element that holds it.
    parts: dict[str, Html]


class Countdown(NamedTuple):
    seconds: str
    face: str
    over: bool


class Said(NamedTuple):
    id: str
    #: None for staff.
    name: str | None
    text: str
    is_yours: bool


def board_of(live: Snapshot, you: int | None) -> Board:
    game, hint = live.game, None if you is None else live.game.hint
    names = words.names_of(game, live.seats)
    return Board(
        live.options,
        live.view(you),
        you,
        names,
        game.to_act,
        live.is_over,
        imported=game.imported,
        hint=hint,
        game_id=game.id,
    )


def render(live: Snapshot, you: int | None, origin: str) -> Page:
    now, board = timezone.now(), board_of(live, you)
    headline = words.headline(live, board)
    parts = {
        "status": _status(live, you, headline, origin, now),
        "announcer": _announcement(live, board, headline),
        "board": live.kind.draw(board),
        "score": _score(live, you),
        **players.render(live, you, list(board.names), now),
    }
    if you is not None:
        parts |= {
            "turn": _turn(live, you),
            "controls": _controls(live, you, board, now),
            "chat": _chat(live, you, board, now),
        }
    mark = "● " if headline.mood == "yours" else ""
    return Page(f"{mark}{headline.text} · {live.kind.title}", parts)


def render_closed(kind_name: str | None, refusal: Refusal) -> Page:
    """What stands in for a game that is gone, or for a page that the viewer may not enter."""
    context = {"kind": kinds.get(kind_name or ""), "code": refusal.code, "message": words_of(refusal)}
    return Page(words_of(refusal), {"main": render_to_string("lobby/parts/closed.html", context)})


def _status(live: Snapshot, you: int | None, headline: Headline, origin: str, now: datetime) -> str:
    game = live.game
    if game.status == Status.ACTIVE:
        setup = game.deadline if game.time_control and live.position.in_setup() else None
        left = _countdown(max(0, (setup - now).total_seconds())) if setup else None
        return remembered.render("lobby/parts/status.html", headline=headline, setup=left)
    if game.status == Status.OPEN:
        link = links.invitation(game, origin)
        context = {
            "link": link,
            "link_is_local": links.is_local(link),
            "qr_code": lambda: links.qr_code(link),
        }
        return render_to_string(
            "lobby/parts/status_open.html", {"headline": headline, "game": game, "you": you, **context}
        )
    return remembered.render(
        "lobby/parts/status_over.html",
        headline=headline,
        kind=live.kind,
        is_seated=you is not None,
        has_moves=bool(live.moves),
        rematch=game.rematch,
        can_rematch=you is not None and _can_offer(live, you, Offer.REMATCH),
        rematch_declined=you is not None and bool(live.seats[you].offers_refused) and not game.offer,
    )


def _announcement(live: Snapshot, board: Board, headline: Headline) -> str:
    """The page's one live region for play, so that each move and the result are read out once."""
    narration = None
    if live.moves:
        seat, move = live.moves[-1]
        narration = live.kind.narrate(board, seat, None if live.kind.has_secrets else move)
    text, cue = narration or ("", "start")
    if live.is_over:
        # An ending that no move brought about has no move to tell of again.
        text = text if live.position.outcome() else ""
        cue, rest = headline.mood, f"{headline.text} {headline.detail}"
    else:
        rest = headline.text
    # The last move that stands is old news then, and is kept only for the key that reads it out.
    if is_undone := _follows_takeback(live):
        cue, rest = "move", _("A move was taken back.") + f" {rest}"
    return mark_safe(
        f'<p id="news-{len(live.moves)}-{live.game.status}" data-cue="{escape(cue)}">'
        f"<span data-last-move{' hidden' * is_undone}>{escape(text)}</span> {escape(rest)}</p>"
    )


def _follows_takeback(live: Snapshot) -> bool:
    """A takeback moves both seats' turns on, with no move to show for it."""
    if live.is_over or not live.moves:
        return not live.is_over and any(live.game.turns)
    return int(live.game.turns[live.moves[-1].seat]) > live.turns[-1] + 1


def _score(live: Snapshot, you: int | None) -> str:
    """The running score between these two, with this game once it is over. Only they see it."""
    game = live.game
    if you is None or len(live.seats) < 2 or not (live.seats[0].score or live.seats[1].score):
        return ""
    points = [live.seats[seat].score for seat in (you, 1 - you)]
    if live.is_over and game.reason != "aborted":
        mine = 0.5 if game.winner is None else float(game.winner == you)
        points = [points[0] + mine, points[1] + 1 - mine]
    yours, theirs = (f"{int(it) or ''}½" if it % 1 else f"{it:.0f}" for it in points)
    return remembered.render("lobby/parts/score.html", yours=yours, theirs=theirs)


def _turn(live: Snapshot, you: int) -> str:
    field = '<input type="hidden" form="{}" name="turn" value="{}">'
    return mark_safe(
        "".join(field.format(form, live.game.turns[you]) for form in ("move", "typed", "typing"))
    )


def _controls(live: Snapshot, you: int, board: Board, now: datetime) -> str:
    game, active = live.game, live.game.status == Status.ACTIVE
    both_have_moved, claim = live.both_have_moved, _countdown(timing.claim_in(live, you, now))
    return remembered.render(
        "lobby/parts/controls.html",
        active=active,
        offer=game.offer and (str(game.offer), str(game.offer_id), game.offer_seat == you),
        opponent=(game.offer or claim) and board.names[1 - you],
        claim=claim,
        hint=game.hint,
        has_hints=live.computer_seat is not None and not live.position.in_setup(),
        can_hint=can_ask_for_hint(live, you),
        can_abort=not both_have_moved,
        can_resign=both_have_moved and not live.position.is_safe(you),
        can_take_back=active and _can_offer(live, you, Offer.TAKEBACK),
        can_draw=active and both_have_moved and _can_offer(live, you, Offer.DRAW),
    )


def _chat(live: Snapshot, you: int, board: Board, now: datetime) -> str:
    said = tuple(
        Said(str(it.id), None if it.seat is None else board.names[it.seat], it.text, it.seat == you)
        for it in live.chat_for(you)
    )
    closes = timing.chat_closes_in(live.game, now)
    return remembered.render(
        "lobby/parts/chat.html",
        chat=said,
        closes=_countdown(closes and round(closes)),
        has_opponent=1 - you in live.presence,
        muted=live.seats[you].mutes_opponent,
    )


def _countdown(seconds: float | None) -> Countdown | None:
    return None if seconds is None else Countdown(f"{seconds:.2f}", players.clock_face(seconds), not seconds)


def _can_offer(live: Snapshot, seat: int, what: Offer) -> bool:
    try:
        check_offer(live, seat, what)
    except Refusal:
        return False
    return True
