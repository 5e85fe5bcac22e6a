"""Games as files. Plain Python: `lobby.actions.records` stores and fetches them."""

from .decoding import decode
from .record import MOST_GAMES, Format, FoundGame, Record, bad_record, note

__all__ = ["MOST_GAMES", "Format", "FoundGame", "Record", "bad_record", "decode", "note"]
