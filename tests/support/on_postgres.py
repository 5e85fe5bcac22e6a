"""`make test-postgres`: the in-process database tests, on a PostgreSQL and a Redis of their own."""

import os
import sys

import pytest

from .services import Postgres, Redis

#: The tests in these folders start their own servers, on both databases where that matters.
ELSEWHERE = ("tests/browser", "tests/cluster", "tests/cross_browser", "tests/packaging")
#: The crawl would add half to the time. `make test-postgres ARGS=tests/crawl` runs it by itself.
CRAWL = "tests/crawl"


class DatabaseTestsOnly:
    """A pytest plugin that deselects the tests which never use the database, such as those of the rules."""

    def pytest_collection_modifyitems(self, config, items):
        config.hook.pytest_deselected(items=[item for item in items if not _uses_the_database(item)])
        items[:] = filter(_uses_the_database, items)


def _uses_the_database(item):
    fixtures = {"db", "transactional_db", "live_server"}
    return bool(item.get_closest_marker("django_db") or fixtures.intersection(item.fixturenames))


def main(arguments):
    with Postgres() as postgres, Redis() as redis:
        os.environ.update(DATABASE_URL=postgres.new_database(), REDIS_URL=redis.new_database())
        ignored = [f"--ignore={folder}" for folder in (*ELSEWHERE, CRAWL)]
        return pytest.main([*ignored, "-m", "not system", *arguments], plugins=[DatabaseTestsOnly()])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
