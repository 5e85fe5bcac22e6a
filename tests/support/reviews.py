"""Making a review without workers, and checking that its judgements agree."""

from lobby.actions import reviews
from lobby.play import snapshots


def complete_review(game_id):
    """Do the scheduler's work on a review that has been asked for."""
    snapshot = snapshots.load(game_id)
    progress = reviews.progress_of(snapshot)
    while not progress.is_complete:
        progress.add(snapshot, *progress.next_job(snapshot)())
    assert reviews.store_review(game_id, progress, release=True)


def contradictions(moves, judgements, *, has_luck=False):
    """Return each (move number, rule) that the judgements break. With luck, any move may win or lose."""
    found = []
    for index, ((seat, move), judgement) in enumerate(zip(moves, judgements, strict=True)):
        sign, verdict, lost = (1, -1)[seat], judgement.verdict, judgement.lost
        before = sign * judgements[index - 1].standing if index else -1 if lost else None
        after, is_fault = sign * judgement.standing, verdict in {"mistake", "blunder"}
        # The engine's own advice is never a blunder, even where it turns out to lose.
        excused = index > 0 and "advised" in judgements[index - 1].notes
        rules = {
            "a move is lost exactly when the position before it was": lost == (before == -1),
            "a lost move is good, and stays lost": not lost or (verdict, after) == ("good", -1),
            "a blunder loses": verdict != "blunder" or after == -1,
            "a fault has a better move": not is_fault or judgement.best != move,
            "a best move has none": verdict != "best" or judgement.best == move,
        }
        if not has_luck:
            rules |= {
                "a move that loses is a blunder": lost or after > -1 or verdict == "blunder",
                "a winning move is no fault": after < 1 or not is_fault,
                "a win was there before the move that keeps it": after < 1 or before in {1, None} or excused,
                "a move that drops a win is a fault": before != 1 or after == 1 or is_fault,
            }
        found += [(index + 1, rule) for rule, holds in rules.items() if not holds]
    return found
