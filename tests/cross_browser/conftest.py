import sys

import pytest

from tests.support.needs import ROOT
from tests.support.servers import Server

from . import drivers
from .page import Page
from .relay import Relay


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    command = [sys.executable, "-m", f"{__package__}.recording_site", "serve", "--port", "{port}"]
    with Server(tmp_path_factory.mktemp("site"), command=command, PYTHONPATH=ROOT) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture(scope="package")
def line(site):
    with Relay(site.port) as relay:
        yield relay


@pytest.fixture(scope="package", params=[drivers.firefox, drivers.webkit])
def driver(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as started:
        yield started


@pytest.fixture
def page(driver, line):
    """Yield a desktop browser's page. A script error on it fails the test."""
    page = Page(driver, line.url)
    page.resize(1280, 800)
    yield page
    errors = page.take_errors()
    assert not errors, errors
