import pytest

from lobby.jobs import reminders

from .conftest import DAY, deliver


@pytest.mark.parametrize("opponent", ["invite", "anyone"])
def test_a_game_with_no_clock_is_told_and_reminded_like_a_slow_one(bob, start, subscribe, clock, opponent):
    device = subscribe(bob)
    start("h8", opponent=opponent)
    deliver()
    assert "Ann has moved. It is your turn." in device.texts
    clock.advance(DAY * 0.75)
    reminders.remind()
    deliver()
    assert device.texts[-1] == "Your time against Ann is running out. Time left: 6 hours."
