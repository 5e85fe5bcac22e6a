"""Measures the requests that have most to do against the bound of 50 ms."""

import statistics

from .shell import run_in_shell

BOUND_MS = 50


async def bounds() -> None:
    """Time the largest analyses, a player with 10,000 games and tournaments of 256. Bold is over 50 ms."""
    print("| Request | CPU, ms | Longest transaction, ms | In all, ms | Status |\n|---|---|---|---|---|")
    for name, calls in (await run_in_shell("heavy_requests")).items():
        cpu, lock, took = (1000 * statistics.median(it[column] for it in calls) for column in range(3))
        print(f"| {name} | {_marked(cpu)} | {_marked(lock)} | {took:.0f} | {calls[-1][3] or ''} |")


def _marked(milliseconds: float) -> str:
    return f"**{milliseconds:.0f}**" if milliseconds > BOUND_MS else f"{milliseconds:.0f}"
