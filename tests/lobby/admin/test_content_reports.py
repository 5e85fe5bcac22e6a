"""A report about another app's content offers that content's own actions."""

import re
from urllib.parse import quote

import pytest
from asgiref.sync import sync_to_async

from lobby import services
from lobby.contrib.analysis.models import Analysis
from lobby.contrib.tournaments.models import Tournament
from lobby.models import Player, Report, Sanction
from tests.lobby.contrib.analysis.pages import Page
from tests.support.api import accepted
from tests.support.browsers import Browser
from tests.support.sockets import async_test, next_frame, running_site

from .pages import ADMIN, act

ERASE, DELETE = "tournaments.tournament.erase_name", "analysis.analysis.delete"


def report(about, author, reporter):
    reporter = Player.objects.get(pk=reporter.id)
    return services.report_text(reporter, "Rude", author=author, content=about.name, about=about)


@pytest.fixture
def about_tournament(ann, bob):
    terms = {"kind": "gomoku", "format": "swiss", "time_control": {"per_move": 60}}
    accepted(bob.post("tournaments", {"name": "Rude Cup", **terms}), 201)
    tournament = Tournament.objects.get()
    return report(tournament, tournament.organiser, ann)


@pytest.fixture
def board():
    page = Page().play("a1")
    page.do("save", name="Rude Lines")
    page.do("share")
    return page


@pytest.fixture
def about_analysis(board, ann):
    analysis = Analysis.objects.get()
    return report(analysis, analysis.player, ann)


def page_of(client, row):
    return client.get(f"{ADMIN}/report/{row.pk}/change/").text


def offered(client, row):
    return {it for it in re.findall(r'name="action" value="([^"]+)"', page_of(client, row)) if "." in it}


def test_a_report_names_its_subject_and_offers_only_the_actions_that_apply(
    staff, about_tournament, about_analysis
):
    moderator = staff()
    assert offered(moderator, about_tournament) == {"tournaments.tournament.end", ERASE}
    assert offered(moderator, about_analysis) == {DELETE}
    assert "Tournament: Rude Cup" in page_of(moderator, about_tournament)
    assert "does not apply" in act(moderator, "report", DELETE, about_tournament.pk).text
    assert Analysis.objects.exists()
    assert Report.objects.open().count() == 2


@pytest.mark.parametrize("order", [("ban", ERASE), (ERASE, "ban"), (ERASE,)])
def test_a_report_stays_open_for_a_decision_on_both_content_and_author(staff, about_tournament, order):
    moderator = staff()
    for action in order:
        page = act(moderator, "report", action, about_tournament.pk, lasts=3600, single="")
        assert "This report stays open" in page.text
    act(moderator, "report", "close", about_tournament.pk)
    assert not Report.objects.open().exists()
    assert (Tournament.objects.get().name, Sanction.objects.exists()) == ("", "ban" in order)


def test_a_report_outlives_its_deleted_subject(staff, about_analysis):
    page = act(staff(), "report", DELETE, about_analysis.pk, single="").text
    assert not Analysis.objects.exists()
    assert "Analysis (deleted)" in page
    assert "analysis.analysis" not in page
    act(staff(), "report", "ban", about_analysis.pk, lasts=3600)
    assert not Report.objects.open().exists()


def test_deleting_a_row_from_its_own_page_leads_to_its_list(staff, board):
    form = {"action": "delete", "_selected_action": Analysis.objects.get().pk, "reason": "Rude"}
    response = staff().post("/admin/analysis/analysis/", {**form, "confirmed": "", "single": ""})
    assert (response.url, Analysis.objects.count()) == ("/admin/analysis/analysis/", 0)


@pytest.mark.parametrize("permission", ["close_report", "hide_message"])
def test_a_subjects_action_needs_its_own_permission_and_that_to_close_reports(
    staff, about_analysis, permission
):
    limited = staff(moderates=False, also=["view_report", permission])
    assert offered(limited, about_analysis) == set()
    act(limited, "report", DELETE, about_analysis.pk)
    assert Analysis.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("change", ["delete", "unshare"])
@async_test
async def test_an_open_analysis_reloads_when_its_reader_may_no_longer_see_it(
    staff, board, about_analysis, change
):
    reader = await sync_to_async(Browser)("Cat")
    token = (await sync_to_async(reader.get)(board.address)).context["access"].token
    async with running_site() as site:
        socket = await site.page(f"/ws/parlour-topics/?topic={quote(token)}", reader)
        if change == "delete":
            await sync_to_async(lambda: act(staff(), "report", DELETE, about_analysis.pk))()
        else:
            await sync_to_async(board.do)("unshare")
        assert await next_frame(socket, "reload") == {"type": "reload"}
