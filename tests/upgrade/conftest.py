from contextlib import ExitStack
from functools import cache

import pytest

from .sites import upgrade


@pytest.fixture(scope="package")
def upgraded(request, tmp_path_factory):
    """Return the one running copy of a recorded site, which is loaded and migrated on first use."""
    with ExitStack() as running:

        @cache
        def start(version, database):
            url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else None
            return running.enter_context(upgrade(tmp_path_factory.mktemp("upgrade"), version, url))

        yield start
