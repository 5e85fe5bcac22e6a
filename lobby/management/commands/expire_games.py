from collections import Counter
from typing import Any

from django.core.management import CommandError

from lobby.jobs import deadlines, retention
from lobby.management.base import MaintenanceCommand
from lobby.play import downtime


class Command(MaintenanceCommand):
    help = "Apply every deadline that passed while the site was up."

    def handle(self, *args: Any, **options: Any) -> None:
        moment = downtime.accounted_until()
        overdue = deadlines.overdue(moment)
        total = overdue.count()
        counts: Counter[str] = Counter()
        failed: list[str] = []
        if self.dry_run:
            counts["deleted"] = overdue.open().count()
            counts["ended"] = overdue.active().count()
        with self.progress("Overdue games", total) as bar:
            while not self.dry_run and (batch := deadlines.expire_batch(moment, retention.BATCH, failed)):
                counts.update(batch.values())
                failed += [game_id for game_id, result in batch.items() if result == "failed"]
                bar.update(len(batch))
        self.report("Overdue games", "ended", counts["ended"])
        self.report("Games that nobody joined", "deleted", counts["deleted"])
        if failed:
            raise CommandError(f"These games could not be ended: {' '.join(failed)}. Run check_games.")
