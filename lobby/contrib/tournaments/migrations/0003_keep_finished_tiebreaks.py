from typing import Any

from django.db import migrations


def keep_finished_tiebreaks(apps: Any, schema_editor: Any) -> None:
    tournaments = apps.get_model("tournaments", "Tournament").objects.using(schema_editor.connection.alias)
    tournaments.filter(status="finished").update(has_fide_tiebreaks=False)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_unplayed_rounds")]

    operations = [migrations.RunPython(keep_finished_tiebreaks, migrations.RunPython.noop)]
