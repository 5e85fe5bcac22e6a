from lobby import testing


class TestNim(testing.KindContract):
    kind_name = "nim"
    more_options = [{"piles": [2], "max_take": 1}, {"piles": [50], "max_take": 50}]
    longest = 49

    def candidates(self, options, view, seat, rng):
        return [str(take) for take in range(options.max_take + 2)]
