"""Run by test_suite.py, or with `--ds=tests.ladder.tests.settings`."""

import html
import json
import re
from datetime import timedelta
from io import StringIO
from urllib.parse import urlencode

import pytest
from asgiref.sync import sync_to_async
from django.core.management import call_command
from django.test import Client

from lobby import services
from lobby.actions.accounts import erase_player
from lobby.core import broadcasts
from lobby.extensions import registry
from lobby.jobs.registry import all_jobs
from lobby.models import Decision, Game, Player, Report
from tests.ladder.models import Match, Member
from tests.ladder.topics import Standings
from tests.support.api import Caller, refusal
from tests.support.sockets import TIMEOUT, async_test, next_frame, running_site

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("clock")]


def join(motto):
    client = Client()
    assert client.post("/ladder/", {"motto": motto}).status_code == 302
    client.member = Member.objects.select_related("player").get(motto=motto)
    return client


@pytest.fixture
def ann():
    return join("Onwards")


@pytest.fixture
def bob():
    return join("<b>Upwards</b>")


def run_job(name):
    (job,) = [job for job in all_jobs() if job.name == name]
    return job.claim() and job.work()


def start_match(ann, bob, clock):
    ann.post(f"/ladder/{bob.member.pk}/challenge/")
    clock.advance(3)
    run_job("ladder.start")
    return Game.objects.get()


def text(client, path):
    return client.get(path).content.decode()


def socket_url(page, path="/ws/parlour-topics/", lang="en"):
    tokens = [html.unescape(it) for it in re.findall(r'data-topic="([^"]+)"', page)]
    return f"{path}?{urlencode({'topic': tokens, 'lang': lang}, doseq=True)}"


def has_part(name):
    return lambda frame: frame["type"] == "topic" and frame["parts"].get(name)


def cleanup():
    call_command("cleanup", stdout=(output := StringIO()))
    return output.getvalue()


def test_a_match_starts_once_at_its_deadline_and_scores(ann, bob, clock):
    ann.post(f"/ladder/{bob.member.pk}/challenge/")
    run_job("ladder.start")
    assert not Game.objects.exists()
    clock.advance(3)
    run_job("ladder.start")
    run_job("ladder.start")
    game = Game.objects.get()
    assert 'class="small-board"' in text(Client(), "/ladder/")
    ann.post(game.get_absolute_url(), {"action": "resign"})
    assert [it.points for it in Member.objects.order_by("pk")] == [0, 1]
    assert 'id="to-event" class="button primary" href="/ladder/"' in text(ann, game.get_absolute_url())


def test_the_app_appears_on_the_lobbys_pages_with_its_text_escaped(ann, bob, clock):
    game = start_match(ann, bob, clock)
    services.end_game(game.pk, 1)
    url = game.get_absolute_url()
    for path in ["/", bob.member.player.get_absolute_url(), url, f"{url}replay/"]:
        page = text(ann, path)
        assert "“&lt;b&gt;Upwards&lt;/b&gt;”" in page, path
        assert '<a href="/ladder/">Ladder</a>' in page


def test_a_notice_and_a_count_show_on_any_page_without_javascript(ann, bob, clock):
    game = start_match(ann, bob, clock)
    page = text(bob, "/leaders/")
    assert f'href="{game.get_absolute_url()}" data-redirect' in page
    assert 'data-count="1"' in page


def test_a_visitor_has_no_topic_of_their_own_and_creates_no_rows():
    assert "data-topic=" not in text(Client(), "/leaders/")
    assert not Player.objects.exists()


def test_the_apps_api_has_the_lobbys_tokens_and_refusals():
    caller = Caller("Cy")
    assert refusal(Client().get("/api/v1/ladder/me")) == (401, "unauthenticated")
    assert refusal(caller.get("ladder/me")) == (404, "not_found")
    Member.objects.create(player_id=caller.id, points=3)
    assert caller.get("ladder/me").json() == {"points": 3}


def test_the_apps_pages_have_the_lobbys_limits(ann, bob):
    assert ann.post("/ladder/", {"motto": "x" * 61}).status_code == 422
    codes = [ann.post(f"/ladder/{bob.member.pk}/challenge/").status_code for _ in range(6)]
    assert codes == [302] * 5 + [429]


def test_a_report_leads_staff_to_the_apps_object(ann, bob, admin_client):
    for _click in range(2):
        ann.post(f"/ladder/{bob.member.pk}/report/", {"reason": "Rude"})
    page = text(admin_client, f"/admin/lobby/report/{Report.objects.get().pk}/change/")
    member_page = f"/admin/ladder/member/{bob.member.pk}/change/"
    assert member_page in page
    assert "&lt;b&gt;Upwards" in page
    form = {"action": "erase", "_selected_action": bob.member.pk, "confirmed": "", "reason": "Rude"}
    admin_client.post("/admin/ladder/member/", form)
    assert Member.objects.get(pk=bob.member.pk).motto == ""
    assert Decision.objects.about(bob.member).count() == 1


def test_merging_reaches_the_apps_tables(ann, django_user_model):
    account = Player.objects.get(pk=Caller("Cy").id)
    account.user = django_user_model.objects.create_user("cy", password="secret")
    account.save()
    ann.post("/account/sign-in/", {"username": "cy", "password": "secret"})
    assert Member.objects.get().player == account


def test_erasing_reaches_the_apps_tables(ann, bob):
    erase_player(ann.member.player)
    assert list(Member.objects.all()) == [bob.member]


def test_exporting_reaches_the_apps_tables(ann):
    assert json.loads(ann.get("/me/data/").getvalue())["ladder"] == [{"motto": "Onwards", "points": 0}]


def test_purging_a_guest_reaches_the_apps_tables_unless_it_keeps_them(ann, bob, clock):
    Member.objects.filter(pk=bob.member.pk).update(points=1)
    clock.advance(timedelta(days=400).total_seconds())
    cleanup()
    assert list(Member.objects.all()) == [bob.member]
    assert list(Player.objects.all()) == [bob.member.player]


def test_a_game_is_kept_until_cleanup_purges_the_apps_row(ann, bob, clock, settings):
    settings.PARLOUR_KEEP_FINISHED = 60
    services.end_game(start_match(ann, bob, clock).pk, 0)
    clock.advance(timedelta(days=89).total_seconds())
    cleanup()
    assert Game.objects.exists()
    clock.advance(timedelta(days=1).total_seconds())
    assert "Old ladder matches deleted: 1" in cleanup()
    cleanup()
    assert not Match.objects.exists()
    assert not Game.objects.exists()


@async_test
async def test_a_topic_is_sent_in_each_viewers_language_and_loaded_once(monkeypatch):
    page, loads = await sync_to_async(text)(Client(), "/ladder/"), []
    async with running_site() as site:
        sockets = [await site.page(socket_url(page, lang=lang)) for lang in ("en", "en", "ja")]
        # The Japanese socket was opened for an English page, so it is sent a frame at once.
        await next_frame(sockets[2], "topic")
        topic = registry.topics["ladder"]
        monkeypatch.setattr(topic, "load", lambda key: loads.append(key) or Standings.load(topic, key))
        name = (await sync_to_async(join)("Hello")).member.player.name
        frames = [await next_frame(socket, "topic") for socket in sockets]
    assert all(name in html.unescape(frame["parts"]["standings"]) for frame in frames)
    assert ["Leaders" in frame["parts"]["standings"] for frame in frames] == [True, True, False]
    assert loads == ["club"]


@async_test
async def test_a_lost_event_is_repaired_from_the_database(monkeypatch):
    page = await sync_to_async(text)(Client(), "/ladder/")
    async with running_site() as site:
        socket = await site.page(socket_url(page, lang="ja"))
        await next_frame(socket, "topic")
        monkeypatch.setattr(broadcasts, "dispatcher", lambda broadcast: None)
        await sync_to_async(join)("Hello")
        assert "<li>" in (await next_frame(socket, "topic"))["parts"]["standings"]


@async_test
async def test_a_topic_can_refresh_on_a_timer(ann, monkeypatch):
    monkeypatch.setattr(Standings, "refresh_every", 0.1)
    page = await sync_to_async(text)(Client(), "/ladder/")
    async with running_site() as site:
        socket = await site.page(socket_url(page, lang="ja"))
        await next_frame(socket, "topic")
        site.runtime.topics.receive = lambda changes: None
        await Member.objects.aupdate(points=77)
        assert ": 77" in (await next_frame(socket, "topic"))["parts"]["standings"]


@pytest.mark.parametrize("route", ["parlour-topics", "parlour-lobby", "nim/{}"])
@async_test
async def test_the_players_topic_arrives_on_whatever_socket_the_page_has(ann, bob, clock, route):
    players = [bob.member.player, services.Computer()]
    other_game = await sync_to_async(services.start_game)("nim", players)
    page = await sync_to_async(text)(bob, "/leaders/")
    async with running_site() as site:
        socket = await site.page(socket_url(page, f"/ws/{route.format(other_game.pk)}/"), bob)
        await sync_to_async(ann.post)(f"/ladder/{bob.member.pk}/challenge/")
        assert await next_frame(socket, has_part("player_badges"))
        clock.advance(3)
        await sync_to_async(run_job)("ladder.start")
        assert (
            "data-redirect"
            in (await next_frame(socket, has_part("player_notices")))["parts"]["player_notices"]
        )
        await socket.disconnect(timeout=TIMEOUT)
        assert not site.runtime.topics._listeners


@async_test
async def test_a_token_gives_nothing_if_altered_or_if_it_is_another_players(ann, bob):
    bobs, ladder = (
        await sync_to_async(text)(bob, "/leaders/"),
        await sync_to_async(text)(Client(), "/ladder/"),
    )
    altered = ladder.replace("ladder:club", "ladder:other")
    await sync_to_async(ann.post)(f"/ladder/{bob.member.pk}/challenge/")
    async with running_site() as site:
        socket = await site.page(socket_url(bobs + altered + ladder, lang="ja"), ann)
        assert (await next_frame(socket, "topic"))["token"].startswith("ladder:club:")
        await socket.send_to("ping")
        assert (await socket.receive_json_from(TIMEOUT))["type"] == "pong"
