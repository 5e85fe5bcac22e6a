from lobby import testing
from lobby.notation import Cell


class TestGomoku(testing.KindContract):
    kind_name = "gomoku"
    more_options = [{"size": 3, "line": 3}, {"size": 20, "line": 6}]
    longest = 400

    def candidates(self, options, view, seat, rng):
        return [str(cell) for cell in Cell.grid(options.size)]
