"""The geometry of small SVG charts."""

from collections.abc import Sequence

WIDTH, HEIGHT = 300, 60


def points(values: Sequence[float], low: float, high: float) -> list[tuple[str, str]]:
    """Return the values as evenly spaced points. They are text, so that no locale writes a decimal comma."""
    across, up = WIDTH / max(1, len(values) - 1), HEIGHT / ((high - low) or 1)
    return [(f"{n * across:.1f}", f"{HEIGHT - (value - low) * up:.1f}") for n, value in enumerate(values)]


def line(through: Sequence[tuple[str, str]]) -> str:
    return " ".join(f"{x},{y}" for x, y in through)
