"""Tournaments for every kind: arena, Swiss, round robin and knockout. See docs/tournaments.md."""
