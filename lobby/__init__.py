"""Players, games, seats, chat and time: everything that the kinds of game share."""
