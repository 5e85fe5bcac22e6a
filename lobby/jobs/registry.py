"""The lobby's own jobs, and the loop that runs them and those of extensions."""

import asyncio

from lobby.actions import erasures, event_games
from lobby.core import threads
from lobby.core.clocks import HOUR
from lobby.extensions import DeadlineJob, Job, registry
from lobby.mail import addresses, sending
from lobby.models import Game

from . import reminders, retention

#: The seconds between two batches of one job, in which other writers get their turn.
BATCH_PAUSE = 0.25


def all_jobs() -> list[Job | DeadlineJob]:
    return [
        Job("lobby.purge_games", retention.purge_finished_games, every=1, on_every_process=True),
        Job("lobby.purge", retention.purge_everything_else, every=HOUR, on_every_process=True),
        Job("lobby.purge_topic_changes", retention.purge_topic_changes, every=600, on_every_process=True),
        Job("lobby.purge_sent_forms", retention.purge_sent_forms, every=600),
        Job("lobby.erase", erasures.erase_next, every=5, on_every_process=True),
        Job("lobby.remind", reminders.remind, every=30),
        Job("lobby.send_mail", sending.send_next, every=1, on_every_process=True),
        Job("lobby.purge_unconfirmed", addresses.purge_unconfirmed, every=HOUR, on_every_process=True),
        DeadlineJob("lobby.stop_long_games", Game.objects.active(), "ends_by", event_games.stop_overlong),
        *(job for extension in registry.extensions.values() for job in extension.jobs),
    ]


async def run_if_due(job: Job | DeadlineJob) -> None:
    has_more = await threads.run_job(lambda: job.claim() and job.work())
    while has_more is True:
        await asyncio.sleep(BATCH_PAUSE)
        has_more = await threads.run_job(job.work)
