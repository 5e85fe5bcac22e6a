from collections import Counter
from itertools import product
from random import Random

import pytest

from battleship import placing
from battleship.rules import Options
from battleship.ships import in_order, places, spell
from lobby.games import kinds

TIGHT = [
    (10, [5, 5, 5, 4, 4, 4, 3, 3, 3, 3, 2, 1], False),
    (11, [6, 6, 6, 6, 6, 5, 5, 5, 4, 3, 3, 1], False),
    (11, [6, 6, 6, 6, 6, 6, 4, 4, 4, 3, 3, 2], False),
    (11, [6, 6, 6, 6, 6, 6, 5, 4, 4, 3, 3, 1], False),
    (6, [3] * 12, True),
    (6, [1] * 9, False),
    (7, [4] * 12, True),
]


@pytest.mark.parametrize(("size", "fleet", "touching"), TIGHT)
def test_a_fleet_that_only_just_fits_is_accepted_and_placed_at_random(size, fleet, touching):
    start, rng = Options(size=size, fleet=fleet, touching=touching).start(), Random(1)
    placed = {spell(placing.at_random(size, fleet, touching, rng)) for _time in range(4)}
    assert len(placed) > 1
    assert all(start.apply(0, text).to_act() == (1,) for text in placed)


@pytest.mark.parametrize(
    ("size", "fleet", "touching"), [(6, (6,) * 12, True), (6, (4,) * 9, True), (6, (1,) * 10, False)]
)
def test_a_fleet_with_no_placement_is_found_out_even_if_its_cells_would_fit(size, fleet, touching):
    assert placing.pack(size, fleet, touching) is None


def test_every_placement_is_equally_likely():
    pairs = product(places(6, 6), places(6, 4))
    legal = {in_order(pair) for pair in pairs if pair[0].with_margin.isdisjoint(pair[1].cells)}
    rng = Random(1)
    drawn = Counter(placing.at_random(6, [6, 4], False, rng) for _time in range(50 * len(legal)))
    assert drawn.keys() == legal
    # Chi-squared's mean is its degrees of freedom, and this bound is over three deviations above that.
    assert sum((count - 50) ** 2 / 50 for count in drawn.values()) < len(legal) + 5 * len(legal) ** 0.5


def test_a_fleet_that_is_not_crowded_is_packed_almost_at_once(monkeypatch):
    monkeypatch.setattr(placing, "SEARCH_STEPS", 10)
    rng = Random(1)
    for _sample in range(1000):
        size, touching, fleet = rng.randint(6, 15), rng.random() < 0.3, []
        while len(fleet) < 12 and not placing.is_crowded(size, [*fleet, ship := rng.randint(1, 6)], touching):
            fleet.append(ship)
        assert placing.pack.__wrapped__(size, tuple(sorted(fleet, reverse=True)), touching) is not None


def test_no_preset_needs_a_search():
    assert not any(Options.read(preset.options).needs_search() for preset in kinds["battleship"].presets)
