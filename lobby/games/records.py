"""The part of `Kind` that writes a game to a file, and reads one back."""

from collections.abc import Sequence
from typing import Any, ClassVar

from lobby.models import Game
from lobby.records import Format


class Records:
    #: The kind's own file formats, beside the JSON that every kind has. An import tries them in this order.
    formats: ClassVar[Sequence[Format]] = ()

    def extras(self, position: Any) -> dict[str, Any]:
        """Return what a finished game's record holds beside its moves."""
        return {}

    def store_extras(self, game: Game, extras: dict[str, Any]) -> None:
        """Store the `extras` of an imported record, after its moves. Do not trust their content."""
