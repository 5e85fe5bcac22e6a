"""Play that goes on while servers come and go."""

import threading

import httpx

from .servers import eventually

#: All the cells of a 20 by 20 board, in an order in which nobody ever makes a line.
CELLS = [
    [f"{chr(97 + x)}{y + 1}" for y in range(20) for x in range(20) if (x // 2 + y) % 2 == n] for n in (0, 1)
]
ENDLESS = [cell for pair in zip(*CELLS, strict=True) for cell in pair]


class Match(threading.Thread):
    """A thread in which two players keep moving, and send each move until it is acknowledged."""

    def __init__(self, first, second):
        super().__init__(daemon=True)
        self.players = first, second
        self.game = first.join(second.create("gomoku", options={"size": 20}))
        self.acknowledged, self.errors, self.stopping = 0, [], threading.Event()

    def run(self):
        while self.acknowledged < len(ENDLESS) and not self.stopping.wait(0.04):
            turn, seat = divmod(self.acknowledged, 2)
            try:
                response = self.players[seat].act(
                    self.game, "move", move=ENDLESS[self.acknowledged], turn=turn
                )
            except httpx.TransportError:
                continue
            if response.status_code == 200:
                self.acknowledged += 1
            elif response.status_code != 503:
                self.errors.append(response.text)

    def wait_for_moves(self):
        before = self.acknowledged
        eventually(lambda: self.errors or self.acknowledged > min(before + 2, len(ENDLESS) - 1), within=40)

    def check(self):
        self.stopping.set()
        self.join()
        moves = self.players[0].state(self.game)["view"]["moves"]
        assert self.errors == []
        assert moves == ENDLESS[: len(moves)]
        assert len(moves) - self.acknowledged in {0, 1}
