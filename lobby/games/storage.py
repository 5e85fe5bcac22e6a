"""The part of `Kind` that stores a game's options and moves in the database, and reads them back."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from typing import Any, ClassVar, final

from lobby.core import replay_cache
from lobby.models import Game, GameOptions, Move
from lobby.rules import Options, Played, Position

#: The arguments of `Kind.restore`.
StoredGame = tuple[Game, Options, list[Played]]
#: A picklable call that gives the result of `Kind.restore` without a query.
Restorer = Callable[[], tuple[list[Played], Position]]


class Storage:
    name: ClassVar[str]
    #: The class that validates the kind's options, and the model that has a column for each of them.
    options: ClassVar[type[Options]]
    model: ClassVar[type[GameOptions]]
    #: How many of a game's first moves need the kind's own `save_move`, if not all do. The later moves are
    #: stored in bulk, and in an import `save_move` is then given the game's last position.
    secret_move_count: ClassVar[int | None] = None

    @property
    def relation(self) -> str:
        return f"{self.name}_options"

    def options_of(self, game: Game) -> Options:
        """Return a game's stored options, without validating them again."""
        row, names = getattr(game, self.relation), self.options.model_fields
        return self.options.model_construct(**{name: getattr(row, name) for name in names})

    def save_move(self, move: Move, position: Any) -> Position:
        """Store a move, and return the position that it led to. Override this to keep a secret elsewhere."""
        move.save()
        return position  # type: ignore[no-any-return]

    @final
    def needs_save_move(self, index: int) -> bool:
        """Return whether the move with this index must go through `save_move`, and not a bulk insert."""
        is_overridden = type(self).save_move is not Storage.save_move
        return is_overridden and (self.secret_move_count is None or index < self.secret_move_count)

    def restore(self, game: Game, options: Options, moves: list[Played]) -> tuple[list[Played], Position]:
        """Return a game's moves, secrets included, and their position, from what `save_move` stored."""
        return moves, replay_cache.replay(game.pk, options, moves)

    def restore_many(self, games: Sequence[StoredGame]) -> list[Restorer]:
        """Make the queries that restore these games, and return calls that a worker can replay them with.

        A kind that overrides `restore` gets a call of it for each game, unless it overrides this method too.
        """
        if type(self).restore is Storage.restore:
            return [partial(self.restore, *game) for game in games]
        return [partial(copy, self.restore(*game)) for game in games]
