from lobby import testing


class TestNim(testing.KindContract):
    kind_name = "nim"
    more_options = [
        {"piles": [2], "max_take": 1},
        {"piles": [50], "max_take": 50},
        {"piles": [1, 1], "last_stone": "wins"},
        {"piles": [50] * 5, "max_take": 50},
    ]
    longest = 250

    def candidates(self, options, view, seat, rng):
        piles = range(len(view.piles) + 2)
        return [f"{pile}:{take}" for pile in piles for take in range(options.max_take + 2)]
