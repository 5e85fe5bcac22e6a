"""The words for each phase and situation in `states`, for the tournament's page, projector and notices."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lobby.extensions import Countdown

from . import states
from .brackets import round_title
from .models import Entry, Pairing, Tournament
from .scoring import Format
from .states import Headcount, Phase, Situation


class Words(NamedTuple):
    stage: Any
    awaited: Any
    countdown_label: Any = ""
    #: The countdown is shown only when the limit is this near, since a limit that is seldom reached misleads.
    shown_within: timedelta = timedelta.max


ROUND_OVER = gettext_lazy("Round %(round)s of %(rounds)s is over")
TIME_LEFT = gettext_lazy("Time left")
OTHERWISE_ENDS = gettext_lazy("Otherwise the tournament ends in")
TOO_FEW = gettext_lazy("Fewer than two players are ready. It goes on when someone joins or comes back.")

PHASES = {
    Phase.GATHERING: Words(gettext_lazy("Not started"), gettext_lazy("The organiser will start it.")),
    Phase.SCHEDULED: Words(
        gettext_lazy("Not started"), gettext_lazy("It starts by itself."), gettext_lazy("Starts in")
    ),
    Phase.ROUND: Words(
        gettext_lazy("Round %(round)s of %(rounds)s"),
        gettext_lazy("The round ends with its last game."),
        gettext_lazy("At the latest in"),
        timedelta(minutes=5),
    ),
    Phase.PAUSE: Words(
        ROUND_OVER, gettext_lazy("The next round starts by itself."), gettext_lazy("Next round in")
    ),
    Phase.AWAITING_ORGANISER: Words(
        ROUND_OVER,
        gettext_lazy("The organiser will start the next round."),
        OTHERWISE_ENDS,
        timedelta(days=1),
    ),
    Phase.HELD: Words(
        ROUND_OVER,
        gettext_lazy("The next round is on hold until the organiser starts it."),
        OTHERWISE_ENDS,
        timedelta(days=1),
    ),
    Phase.SHORT_OF_PLAYERS: Words(gettext_lazy("Waiting for players"), TOO_FEW, OTHERWISE_ENDS),
    Phase.SHORT_OF_OPPONENTS: Words(
        gettext_lazy("Waiting for players"),
        gettext_lazy("The next round would need a rematch. It goes on when someone joins or comes back."),
        OTHERWISE_ENDS,
    ),
    Phase.ARENA: Words(
        gettext_lazy("Under way"), gettext_lazy("Only games that end in time count."), TIME_LEFT
    ),
    Phase.ARENA_HELD: Words(
        gettext_lazy("Pairing is on hold"),
        gettext_lazy("Nobody is paired until the organiser lifts the hold."),
        TIME_LEFT,
    ),
    Phase.ARENA_SHORT_OF_PLAYERS: Words(gettext_lazy("Waiting for players"), TOO_FEW, TIME_LEFT),
    Phase.CLOSING: Words(ROUND_OVER, gettext_lazy("The final places follow in a moment.")),
    # The last two phases await nothing, so the pages show the `EndCause` instead.
    Phase.FINISHED: Words(gettext_lazy("Finished"), ""),
    Phase.CANCELLED: Words(gettext_lazy("Cancelled"), ""),
}
SITUATIONS = {
    Situation.ENTERED: gettext_lazy("You are in. Waiting for the start…"),
    Situation.PLAYING: gettext_lazy("Your game has begun."),
    Situation.PAIRED: gettext_lazy("Your next game is about to begin…"),
    Situation.SEEKING: gettext_lazy("Finding you an opponent…"),
    Situation.WAITING: gettext_lazy("Waiting for the next round…"),
    Situation.BYE: gettext_lazy("You sit this round out."),
    Situation.WON_BY_FORFEIT: gettext_lazy("Your opponent was not there, so you win this round by forfeit."),
    Situation.THROUGH: gettext_lazy("You are through to the next round."),
    Situation.PLAYED_ALL: gettext_lazy("You have played all your games."),
    Situation.TOO_LATE: gettext_lazy("The last round began without you."),
    Situation.PAUSED: gettext_lazy("You are taking a break."),
    Situation.ABSENT: gettext_lazy("You missed a game, so you are not being paired."),
    Situation.WITHDRAWN: gettext_lazy("You have left."),
    Situation.REMOVED: gettext_lazy("The organiser has removed you from this tournament."),
    Situation.ELIMINATED: gettext_lazy("You are out of this knockout."),
    Situation.DONE: gettext_lazy("This tournament is over."),
}
#: The phases that wait for something else, but also need two players to be ready.
NEED_PLAYERS_TOO = (Phase.GATHERING, Phase.SCHEDULED, Phase.AWAITING_ORGANISER, Phase.HELD)


@dataclass(frozen=True)
class Progress:
    """What a tournament is doing, what it waits for and for how long, in the active language."""

    phase: Phase
    stage: str
    awaited: str
    countdown: Countdown | None


@dataclass(frozen=True)
class OwnProgress:
    """What one player is told about their entry, in the active language."""

    situation: Situation
    headline: str
    #: What the headline means for the player, or empty if that needs no saying.
    consequence: str

    @property
    def is_waiting(self) -> bool:
        return self.situation in states.BEFORE_A_GAME

    @property
    def can_leave(self) -> bool:
        return self.is_waiting or self.situation in (Situation.PLAYING, Situation.PAUSED, Situation.ABSENT)


def progress(tournament: Tournament, players: Headcount) -> Progress:
    phase = states.phase_of(tournament, players)
    words, deadline = PHASES[phase], states.phase_deadline(tournament, players)
    sentences = [str(words.awaited or tournament.get_end_cause_display())]
    if phase == Phase.ROUND and tournament.is_held and tournament.round != tournament.last_round:
        sentences.append(str(PHASES[Phase.HELD].awaited))
    if phase in NEED_PLAYERS_TOO and players.ready < tournament.fewest_ready:
        sentences.append(_("At least two players must be ready."))
    countdown, label = None, str(words.countdown_label)
    if phase == Phase.ROUND and tournament.is_knockout:
        label = _("Without deciding games, at the latest in")
    if label and deadline and timedelta() < deadline - timezone.now() <= words.shown_within:
        countdown = Countdown(label, deadline)
    return Progress(phase, _stage(tournament, phase), " ".join(sentences), countdown)


def _stage(tournament: Tournament, phase: Phase) -> str:
    stage = PHASES[phase].stage
    if stage is ROUND_OVER and not tournament.round:
        return _("About to begin")
    if tournament.is_knockout and tournament.last_round and (stage is ROUND_OVER or phase == Phase.ROUND):
        title = round_title(tournament.round, tournament.last_round)
        return title if phase == Phase.ROUND else _("%(round)s: all games are over") % {"round": title}
    return str(stage) % {"round": tournament.round, "rounds": tournament.last_round}


def own_progress(tournament: Tournament, entry: Entry, latest: Pairing | None) -> OwnProgress:
    """Describe an entry. `latest` is its most recent pairing."""
    situation = states.situation_of(tournament, entry, latest)
    headline = str(SITUATIONS[situation])
    if situation == Situation.DONE and tournament.is_cancelled:
        headline = _("This tournament was cancelled.")
    elif situation == Situation.DONE:
        headline = _final_place(tournament, entry) or headline
    elif situation == Situation.BYE and tournament.is_knockout:
        headline = _("You have no opponent in this round, so you are through to the next.")
    elif situation == Situation.WAITING and tournament.is_arena:
        headline = _("Waiting for your next game…")
    return OwnProgress(situation, headline, _consequence(tournament, situation, latest))


def _final_place(tournament: Tournament, entry: Entry) -> str:
    """Return the sentence that tells a player their final place. It is empty if nobody scored."""
    if entry.rank != 1:
        return _("You finished in place %(place)s.") % {"place": entry.rank} if entry.rank else ""
    if not entry.points:
        return ""
    is_shared = tournament.entries.filter(rank=1).exclude(pk=entry.pk).exists()
    return _("You share first place!") if is_shared else _("You won the tournament!")


def _consequence(tournament: Tournament, situation: Situation, latest: Pairing | None) -> str:
    if situation == Situation.DONE and latest and latest.is_uncounted(len(latest.game_ids) - 1):
        return _("Your last game does not count in it.")
    if situation == Situation.BYE and tournament.format == Format.SWISS:
        return _("It counts as a win.")
    if situation == Situation.ELIMINATED and latest and latest.is_forfeit:
        return _("You missed your game.")
    is_away = situation in (Situation.PAUSED, Situation.ABSENT, Situation.WITHDRAWN)
    return forfeit_warning(tournament) if is_away else ""


def forfeit_warning(tournament: Tournament) -> str:
    """Return the warning that missed rounds are forfeited.

    It is empty unless a round robin has rounds left.
    """
    has_rounds_to_come = 0 < tournament.round < (tournament.last_round or 0)
    if tournament.format == Format.ROUND_ROBIN and has_rounds_to_come:
        return _("Each round that begins without you is lost by forfeit.")
    return ""
