"""Games as files. Plain Python: `lobby.actions.records` stores and fetches them."""

from .record import Format, Record, bad_record

__all__ = ["Format", "Record", "bad_record"]
