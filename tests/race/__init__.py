"""Race, a fourth kind: count up by one or two, and reach the goal first. docs/new-game.md explains it."""
