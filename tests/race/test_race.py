from lobby import testing


class TestRace(testing.KindContract):
    kind_name = "race"
    more_options = [{"goal": 3}]

    def candidates(self, options, view, seat, rng):
        return ["1", "2"]
