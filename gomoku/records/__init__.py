"""The files that other Gomoku programs read and write. docs/gomoku-records.md describes them."""

from lobby.records import Format

from . import move_list, psq, sgf

#: The move list is last, since it is the least particular about what surrounds it.
FORMATS = (
    Format("sgf", "application/x-go-sgf", sgf.read, sgf.write),
    Format("psq", "text/plain; charset=utf-8", psq.read, psq.write),
    Format("txt", "text/plain; charset=utf-8", move_list.read),
)
