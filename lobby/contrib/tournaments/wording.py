"""A tournament in words and figures, for its pages."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lobby import services

from .brackets import round_title
from .models import FORMATS, Terms, Tournament
from .scoring import TIEBREAKS, Format

#: A column's heading, and its full name.
TIEBREAK_TITLES: dict[str, tuple[Any, Any]] = {
    "wins": (gettext_lazy("Wins"), gettext_lazy("Wins")),
    "buchholz": ("Bh", gettext_lazy("Buchholz: the opponents' points")),
    "sonneborn_berger": (
        "SB",
        gettext_lazy("Sonneborn-Berger: the opponents' points, weighted by the results"),
    ),
    "direct": (gettext_lazy("Direct"), gettext_lazy("Points against those on the same score")),
}
EXPLANATIONS = {
    Format.SWISS.value: gettext_lazy("A set number of rounds, each against someone on a similar score."),
    Format.ARENA.value: gettext_lazy(
        "As many games as fit in the time. A win gives 2 and a draw 1, doubled after two wins in a row."
    ),
    Format.ROUND_ROBIN.value: gettext_lazy("Everyone plays everyone. Best for a small group."),
    Format.KNOCKOUT.value: gettext_lazy("Winners go through, up to the final. A draw gets a deciding game."),
}


@dataclass(frozen=True)
class Timer:
    label: str
    seconds: int
    #: -1 counts down, and 1 up.
    direction: int

    def __str__(self) -> str:
        minutes, seconds = divmod(self.seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def figure(number: float) -> str:
    """2½ for 2.5, which reads the same in every language."""
    whole, quarters = divmod(round(number * 4), 4)
    return f"{whole if whole or not quarters else ''}{['', '¼', '½', '¾'][quarters]}"


def summary(terms: Terms) -> list[str]:
    return [
        str(terms.game_kind.title),
        str(FORMATS[terms.format]),
        services.describe_clock(terms.time_control),
    ]


def rules(terms: Terms) -> str:
    """Describe the options. A kind can describe only dealt ones, and each pairing gets its own deal."""
    kind = terms.game_kind
    options = kind.options.read_without_search(terms.options)
    if options.is_dealt():
        return kind.describe(options)
    presets = (str(it.title) for it in kind.presets if kind.options.read(it.options) == options)
    return next(presets, _("House rules"))


def details(tournament: Tournament) -> list[str]:
    title, *rest = summary(tournament)
    words = [title, rules(tournament), *rest]
    if rounds := tournament.last_round or tournament.rounds:
        words.append(_("Rounds: %(rounds)s") % {"rounds": rounds})
    if tournament.minutes:
        words.append(_("for %(minutes)s min") % {"minutes": tournament.minutes})
    if tournament.games == 2:
        words.append(_("Two games, with seats swapped"))
    return [*words, _("Rated")] if tournament.rated else words


def tiebreak_titles(tournament: Tournament) -> list[tuple[Any, Any]]:
    return [TIEBREAK_TITLES[name] for name in TIEBREAKS[tournament.format]]


def stage(tournament: Tournament) -> str:
    numbers = {"round": tournament.round, "rounds": tournament.last_round}
    if not tournament.is_running:
        return str(tournament.get_status_display())
    if tournament.is_arena:
        return _("Pairing is on hold") if tournament.is_held else _("Under way")
    if not tournament.round:
        return _("Waiting for players")
    if tournament.is_knockout and tournament.last_round:
        title = round_title(tournament.round, tournament.last_round)
        return _("%(round)s: all games are over") % {"round": title} if tournament.round_ended else title
    if tournament.round_ended:
        return _("Round %(round)s of %(rounds)s is over") % numbers
    return _("Round %(round)s of %(rounds)s") % numbers


def timer(tournament: Tournament) -> Timer | None:
    now = timezone.now()

    def until(label: str, moment: datetime) -> Timer:
        return Timer(label, max(0, math.ceil((moment - now).total_seconds())), -1)

    if tournament.is_open and tournament.starts:
        return until(_("Starts in"), tournament.starts)
    if not tournament.is_running:
        return None
    if tournament.ends:
        return until(_("Time left"), tournament.ends)
    if tournament.is_between_rounds and tournament.next_round_at and tournament.next_round_at > now:
        return until(_("Next round in"), tournament.next_round_at)
    if tournament.round_started and not tournament.round_ended:
        return Timer(_("Time played"), max(0, int((now - tournament.round_started).total_seconds())), 1)
    return None
