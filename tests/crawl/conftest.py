import logging

import pytest

from .world import crawl


@pytest.fixture(params=["brief", pytest.param("thorough", marks=pytest.mark.system)])
def faults_in(request, db, clock, caplog):
    """Return a function that crawls a part of the site, and returns its faults as text."""

    def faults_in(part):
        found = crawl(part, clock, is_thorough=request.param == "thorough")
        # The scheduler logs a job that fails. The crawl has already reported the requests that did.
        errors = [it for it in caplog.records if it.levelno >= logging.ERROR and it.name != "django.request"]
        return "\n".join([*found.faults, *sorted({f"logged: {it.getMessage()}" for it in errors})])

    return faults_in
