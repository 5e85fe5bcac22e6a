from lobby.rendering import move_list
from lobby.rules import Played, Refusal


class CorrectedRules:
    """Options and position in one, of a kind whose set-up of two moves has since become illegal."""

    def __init__(self, moves=0):
        self.moves = moves

    def start(self):
        return self

    def in_setup(self):
        return self.moves < 2

    def apply(self, seat, move):
        raise Refusal("bad_move", "That is no longer allowed.")

    def reapply(self, seat, move):
        return CorrectedRules(self.moves + 1)


def test_a_stored_set_up_is_still_counted_after_its_rule_was_corrected():
    moves = [Played(0, "a"), Played(1, "b"), Played(0, "c")]
    assert move_list.count_setup_moves(CorrectedRules(), moves) == 2
