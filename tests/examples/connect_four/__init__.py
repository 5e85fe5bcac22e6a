"""Connect Four, which gets its computer player, hints, reviews and engine from `legal_moves`."""
