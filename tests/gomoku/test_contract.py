from lobby import testing
from lobby.notation import Cell


class TestGomoku(testing.KindContract):
    kind_name = "gomoku"
    more_options = [{"size": 3, "line": 3}, {"size": 20, "line": 6}, {"size": 9, "rule": "caro"}]
    longest = 400

    def candidates(self, options, view, seat, rng):
        return [*map(str, Cell.grid(options.size)), "black", "white"]
