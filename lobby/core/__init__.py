"""Building blocks that know nothing of stored games: clocks, text, refusals, broadcasts and limits."""
