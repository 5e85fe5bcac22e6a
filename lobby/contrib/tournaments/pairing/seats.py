"""Who moves first. These are FIDE's rules for colours (C.04.1), with the first seat in place of white."""

from typing import NamedTuple

FIRST, SECOND = 1, -1

# Each cost is so much larger than the next that no number of lesser faults outweighs a greater one.
THIRD_IN_A_ROW = 1 << 79
FAR_OFF_BALANCE = 1 << 70
OFF_BALANCE = 1 << 26
SECOND_IN_A_ROW = 1 << 17


class Seats(NamedTuple):
    """The seats that one player has had."""

    #: How many more times the player has had the first seat than the second.
    balance: int = 0
    #: How many times in a row the player has had their latest seat. It is negative for the second seat.
    run: int = 0

    def after(self, seat: int) -> "Seats":
        return Seats(self.balance + seat, self.run + seat if self.run * seat > 0 else seat)

    def allows(self, seat: int) -> bool:
        """Return whether the seat would be neither a third in a row nor a third too many."""
        return self.run * seat < 2 and self.balance * seat < 2

    def cost(self, seat: int) -> int:
        run, excess = self.run * seat, self.balance * seat
        return (
            THIRD_IN_A_ROW * (run >= 2)
            + FAR_OFF_BALANCE * (excess >= 2)
            + OFF_BALANCE * max(excess, 0)
            + SECOND_IN_A_ROW * (run > 0)
        )

    def claim(self) -> int:
        """Return how much more the second seat would cost than the first.

        Of two players, the one with the higher claim moves first.
        """
        return self.cost(SECOND) - self.cost(FIRST)


def clash(claim: int, other: int) -> int:
    """Return the cost of pairing two players' claims. If both claim the same seat, it is the weaker claim."""
    return min(abs(claim), abs(other)) if claim * other > 0 else 0
