"""Background work that the scheduler runs: periodic jobs, deadline jobs and retention."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lobby.core.refusals import OUTAGES
from lobby.models import JobRun

logger = logging.getLogger(__name__)

ROWS_PER_RUN = 20
PURGE_BATCH = 200
RETRY_FAILED_AFTER = timedelta(seconds=60)


@dataclass(frozen=True)
class Job:
    """A periodic job, which calls `work` once in `every` seconds, outside any transaction.

    If `work` returns True it has more to do, and is called again after a short pause.
    """

    #: The name must be unique on the site, so begin it with the app's label.
    name: str
    work: Callable[[], bool | None]
    every: float
    #: By default one process runs the job in each period. Set this for work that claims its own rows.
    on_every_process: bool = False

    def claim(self) -> bool:
        """Try to claim the current period, and return whether this process is to run the job."""
        if self.on_every_process:
            return True
        now = timezone.now()
        next_due = now + timedelta(seconds=self.every)
        run, is_first = JobRun.objects.get_or_create(name=self.name, defaults={"due": next_due})
        # A due time beyond `next_due` means that the period was shortened, or the system clock stepped back.
        is_due = not now < run.due <= next_due + RETRY_FAILED_AFTER
        return is_first or (
            is_due and bool(JobRun.objects.filter(pk=run.pk, due=run.due).update(due=next_due))
        )

    @property
    def poll_interval(self) -> float:
        """Return how often to try a claim: more often than the period, so that a restart delays no run."""
        return self.every if self.on_every_process else min(self.every / 2, 60)


@dataclass(frozen=True)
class DeadlineJob:
    """A job that calls `handle(row)` for each row whose `due_field` has passed, with the row locked.

    `handle` runs in a transaction, and must move the field on, clear it or delete the row. If it raises, its
    changes are rolled back and the row is tried again in a minute.
    """

    name: str
    rows: QuerySet[Any]
    #: The name of an indexed, nullable `DateTimeField`.
    due_field: str
    handle: Callable[[Any], object]
    poll_interval: float = 1.0
    _retry_at: dict[Any, datetime] = field(default_factory=dict, init=False, repr=False, compare=False)

    def claim(self) -> bool:
        """Return True, since every process polls. The row lock makes each deadline happen once."""
        return True

    def work(self) -> bool:
        now = timezone.now()
        for pk in [pk for pk, retry_at in self._retry_at.items() if retry_at <= now]:
            del self._retry_at[pk]
        due = self.rows.filter(**{f"{self.due_field}__lte": now}).order_by(self.due_field)
        batch = list(due.exclude(pk__in=list(self._retry_at)).values_list("pk", flat=True)[:ROWS_PER_RUN])
        for pk in batch:
            try:
                with transaction.atomic():
                    if row := due.select_for_update(of=["self"]).filter(pk=pk).first():
                        self.handle(row)
            except OUTAGES:
                raise
            except Exception:
                logger.exception("%s failed for %s", self.name, pk)
                self._retry_at[pk] = now + RETRY_FAILED_AFTER
        return len(batch) == ROWS_PER_RUN


def delete_batch(rows: QuerySet[Any], before_delete: Callable[[Any], object] | None = None) -> int:
    """Delete some of `rows` in one short transaction, and return how many."""
    batch = list(rows.values_list("pk", flat=True)[:PURGE_BATCH])
    if not batch:
        return 0
    with transaction.atomic():
        # The rows are filtered again under the lock, since one may no longer be due: a guest may be back.
        still_due = rows.filter(pk__in=batch).order_by("pk").select_for_update(of=["self"])
        ids = list(still_due.values_list("pk", flat=True))
        locked = rows.model._base_manager.filter(pk__in=ids)
        if before_delete:
            for row in locked:
                before_delete(row)
        locked.delete()
    return len(ids)


class PurgeTask(NamedTuple):
    """Rows past their retention, which the scheduler and `cleanup` remove in batches."""

    #: The name of the rows in the command's output, such as "Old puzzle attempts".
    what: str
    rows: QuerySet[Any]
    #: A function that removes one batch of `rows`, and returns the batch's size.
    purge: Callable[[QuerySet[Any]], int] = delete_batch
