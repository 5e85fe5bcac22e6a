"""A short seeded run for each format of tournament. CONTRIBUTING.md says how to run it for longer."""

import os
import time

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from lobby.contrib.tournaments.scoring import Format

from .machine import ACTIONS, Simulation

MINUTES = float(os.environ.get("SIMULATION_MINUTES", 0))
FIRST_SEED = int(os.environ.get("SIMULATION_SEED", 0))
#: `make test` takes one format with rounds and one without, and `make test-system` the others.
FORMATS = [
    pytest.param(it.value, marks=() if it in (Format.ARENA, Format.KNOCKOUT) else pytest.mark.system)
    for it in Format
]
SHORT = settings(
    max_examples=2,
    stateful_step_count=len(ACTIONS),
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("event_format", FORMATS)
def test_no_order_of_events_breaks_a_rule(clock, event_format):
    until = time.time() + 60 * MINUTES / len(Format)
    number = FIRST_SEED
    while number == FIRST_SEED or time.time() < until:
        print(f"SIMULATION_SEED={number}")
        machine = seed(f"{event_format} {number}")(lambda: Simulation(clock, event_format))
        run_state_machine_as_test(machine, settings=SHORT)
        number += 1
