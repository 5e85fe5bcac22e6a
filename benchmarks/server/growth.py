"""Measures whether any page costs more as a site stores more games."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
from typing import Any

from tests.support.needs import ROOT
from tests.support.services import Postgres

FEW, MANY = 20_000, 200_000
SHOWN = 8

Pages = dict[str, list[Any]]


async def growth() -> None:
    """Time every page and form of the crawl, on 20,000 and 200,000 games, on SQLite and PostgreSQL."""
    report("SQLite", *await asyncio.gather(crawl(FEW), crawl(MANY)))
    with Postgres() as postgres:
        crawls = [crawl(games, DATABASE_URL=postgres.new_database()) for games in (FEW, MANY)]
        report("PostgreSQL", *await asyncio.gather(*crawls))


async def crawl(games: int, **environment: str) -> Pages:
    """Run the timed crawl in a new process, so that every size pays alike for what loads on first use."""
    code = f"from {__package__}.timed_crawl import run; run({games})"
    command = [sys.executable, "-m", "django", "shell", "-v", "0", "-c", code]
    inherited = {name: it for name, it in os.environ.items() if name not in {"DATABASE_URL", "REDIS_URL"}}
    environment = (
        inherited | {"DJANGO_SETTINGS_MODULE": "tests.settings", "PYTHONPATH": str(ROOT)} | environment
    )
    printed = await asyncio.to_thread(subprocess.check_output, command, env=environment)
    pages: Pages = json.loads(printed.splitlines()[-1])
    return pages


def report(database: str, few: Pages, many: Pages) -> None:
    def mean(requests: list[Any], column: int) -> float:
        return statistics.mean(float(it[column]) for it in requests)

    ratios = {page: mean(many[page], 0) / mean(few[page], 0) for page in few.keys() & many.keys()}
    doubled = [page for page, ratio in ratios.items() if ratio > 2]
    print(
        f"{database}: {len(ratios)} pages in {sum(map(len, many.values()))} requests. "
        f"The median ratio is {statistics.median(ratios.values()):.2f}. {len(doubled)} more than doubled. "
        f"Reached at one size only: {sorted(few.keys() ^ many.keys())}\n"
    )
    print(f"| Page | Requests | {FEW:,} games, ms | {MANY:,} games, ms | Ratio | Ratio of bytes |")
    print("|---|---|---|---|---|---|")
    for page in sorted(ratios, key=ratios.__getitem__, reverse=True)[: max(SHOWN, len(doubled))]:
        before, after = few[page], many[page]
        print(
            f"| {page} | {len(after)} | {1000 * mean(before, 0):.0f} | {1000 * mean(after, 0):.0f} "
            f"| {ratios[page]:.1f} | {(mean(after, 1) + 1) / (mean(before, 1) + 1):.1f} |"
        )
    for page in doubled:
        seconds, sql = max(it[2:] for it in many[page])
        print(f"\nThe slowest query of {page} took {1000 * seconds:.0f} ms: {sql[:40]} … {sql[-300:]}")
    print()
