"""Finding wins in one move by brute force, to check the generic player against."""


def wins_in_one(position):
    seat = position.mover
    ends = {move: position.apply(seat, move).outcome() for move in position.legal_moves(seat)}
    return [move for move, outcome in ends.items() if outcome and outcome.winner == seat]


def sound_moves(position):
    """Return the wins in one, or else the moves that allow the opponent none, or else every move."""
    moves = position.legal_moves(position.mover)
    safe = [move for move in moves if not wins_in_one(position.apply(position.mover, move))]
    return wins_in_one(position) or safe or moves
