"""The manual agrees with the code."""

import re

import pytest

from lobby import conf
from lobby.actions import records
from tests.support import docs
from tests.support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_section_finds_its_heading(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))
    assert [it for it in links if it[1] not in anchors(page.parent / (it[0] or page.name))] == []


def test_every_setting_is_documented():
    text = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    # `serve` sets PARLOUR_NETWORK_URL itself, so it is not for operators.
    assert [name for name in conf.NAMES if f"`{name}`" not in text] == ["PARLOUR_NETWORK_URL"]


def test_the_documented_record_is_what_an_export_writes():
    (example,) = docs.blocks("records.md", "json")
    assert records.JSON.write(records.read_record(example.encode())).decode() == example
