"""Measures whether any page costs more as a site stores more games."""

import asyncio
import statistics
from typing import Any

from tests.support.services import Postgres

from .shell import run_in_shell

FEW, MANY = 20_000, 200_000
SHOWN = 8

Pages = dict[str, list[Any]]


async def growth() -> None:
    """Time every page and form of the crawl on SQLite, with 20,000 and with 200,000 games."""
    report(*await asyncio.gather(crawl(FEW), crawl(MANY)))


async def growth_postgres() -> None:
    """Time every page and form of the crawl on PostgreSQL, with 20,000 and with 200,000 games."""
    with Postgres() as postgres:
        crawls = [crawl(games, DATABASE_URL=postgres.new_database()) for games in (FEW, MANY)]
        report(*await asyncio.gather(*crawls))


async def crawl(games: int, **environment: str) -> Pages:
    """Run the timed crawl in a new process, so that every size pays alike for what loads on first use."""
    pages: Pages = await run_in_shell("timed_crawl", games, **environment)
    return pages


def report(few: Pages, many: Pages) -> None:
    def mean(requests: list[Any], column: int) -> float:
        return statistics.mean(float(it[column]) for it in requests)

    ratios = {page: mean(many[page], 0) / mean(few[page], 0) for page in few.keys() & many.keys()}
    doubled = [page for page, ratio in ratios.items() if ratio > 2]
    print(
        f"{len(ratios)} pages in {sum(map(len, many.values()))} requests. "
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
    print(
        "\nThe queries that slowed down most. Unlike a page's time, a query's includes no loading of code.\n"
    )
    slowest = {page: [max(it[2:] for it in size[page]) for size in (few, many)] for page in ratios}
    for page in sorted(slowest, key=lambda page: slowest[page][0][0] - slowest[page][1][0])[:SHOWN]:
        (before, _sql), (after, sql) = slowest[page]
        print(f"{page}: {1000 * before:.0f} to {1000 * after:.0f} ms: {sql[:40]} … {sql[-300:]}")
