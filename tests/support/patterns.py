"""What `move.js` does with the values of a `move` frame, for tests that run no JavaScript."""

import json

from django.utils.html import escape


def fill(patterns, frame, number):
    """Return the page's title, its parts by id, and item `number` of its move list."""
    patterns = json.loads(patterns)
    values = dict(zip(patterns["names"], frame["values"], strict=True), number=number)
    escaped = {name: escape(value) for name, value in values.items()}
    clocks = {f"clock_{seat}": pair[seat in frame["acting"]] for seat, pair in enumerate(patterns["clocks"])}
    parts = {name: pattern.format(**escaped) for name, pattern in (patterns["parts"] | clocks).items()}
    return patterns["title"].format(**values), parts, patterns["item"].format(**escaped)
