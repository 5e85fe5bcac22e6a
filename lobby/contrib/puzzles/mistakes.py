"""A player's mistakes in their reviewed games, as puzzles of one move."""

from dataclasses import dataclass
from functools import partial
from random import Random

from django.urls import reverse

from lobby import services
from lobby.models import Player
from lobby.rules import Judgement, Played, Position, replay

from . import attempts
from .judging import Progress

#: How many of a player's latest reviewed games are looked through, and as many again of their imports.
GAMES = 20
#: A move that leaves its player this standing or worse solves nothing, unless it is the engine's advice.
NEARLY_LOST = -0.87


@dataclass(frozen=True)
class Mistake:
    info: services.GameInfo
    index: int
    judgement: Judgement

    @property
    def url(self) -> str:
        return reverse("lobby:puzzles:mistake", args=[self.info.game.pk, self.index + 1])

    @property
    def key(self) -> tuple[str, str]:
        """An `Attempt`'s `game_id` and `puzzle`."""
        return self.info.game.pk, str(self.index)

    @property
    def played(self) -> Played:
        return self.info.moves[self.index]

    @property
    def mover_name(self) -> str:
        return self.info.names[self.played.seat]

    @property
    def opponent_name(self) -> str:
        return self.info.names[1 - self.played.seat]

    @property
    def position(self) -> Position:
        return replay(self.info.options, self.info.moves[: self.index])


def of_player(player: Player) -> list[Mistake]:
    """Return the mistakes of the games that the player played here, and then those of their imports."""
    own, imports = (services.reviewed_games(player, GAMES, imported=it) for it in (False, True))
    return [it for game_id in [*own, *imports] for it in in_game(game_id, player)]


def in_game(game_id: str, player: Player) -> list[Mistake]:
    """An imported game does not say which side the player had, so it gives the mistakes of both."""
    info, review = services.read_review(game_id, player)
    return [
        Mistake(info, index, judgement)
        for index, judgement in enumerate(review)
        if judgement.verdict in {"mistake", "blunder"}
        and not info.kind.has_secrets
        and (info.game.imported or info.moves[index].seat == info.seat)
        # A move of several words, such as renju's offer, takes more than one press on the board.
        and " " not in judgement.best
    ]


def submit(mistake: Mistake, text: str, player: Player, address: str | None) -> Progress:
    """Accept the solution, and any move that holds and in which the kind's review finds no fault."""
    info, seat, position = mistake.info, mistake.played.seat, mistake.position
    services.require_engine_allowed(player, info.kind.name)
    move, run = position.read(text), partial(attempts.run, player=player, address=address)
    after, line = position.apply(seat, move), list[str]()
    is_solved = False
    if move != mistake.played.move:
        moves = [*info.moves[: mistake.index], Played(seat, move)]
        judgement = services.judge_move(info.kind, info.options, moves, run)
        holds = not judgement.lost and judgement.standing * (-1 if seat else 1) > NEARLY_LOST
        is_solved = holds and judgement.verdict in {"best", "good"}
        is_solved, line = is_solved or move == solution(mistake, player, address), judgement.line
    elif mistake.judgement.verdict == "blunder":
        line = mistake.judgement.line
    record(mistake, player, is_solved=is_solved)
    if is_solved or after.outcome():
        return Progress("solved" if is_solved else "failed", [move])
    if line:
        return Progress("failed", [move], tuple(line))
    if (reply := services.evaluate_position(info.kind, info.options, after, run, count=1)) and reply.lines:
        return Progress("failed", [move], (reply.lines[0].move,))
    if not info.kind.levels:
        return Progress("failed", [move])
    (other,), adviser = after.to_act(), info.kind.adviser()
    choose = partial(adviser.choose, info.options, adviser.shown(after, other), other, Random(0))
    return Progress("failed", [move], (run(choose),))


def solution(mistake: Mistake, player: Player, address: str | None) -> str:
    """Return the engine's advice, which a deeper search may have changed since the review."""
    info, run = mistake.info, partial(attempts.run, player=player, address=address)
    if info.kind.analysis.evaluator is None:
        return mistake.judgement.best
    services.require_engine_allowed(player, info.kind.name)
    found = services.evaluate_position(info.kind, info.options, mistake.position, run, count=1)
    return found.lines[0].move if found else mistake.judgement.best


def record(mistake: Mistake, player: Player, *, is_solved: bool) -> None:
    game_id, index = mistake.key
    attempts.note(player, mistake.info.kind.name, index, is_solved=is_solved, game_id=game_id)
