from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Q, Subquery


def fill_entries(apps: Any, schema_editor: Any) -> None:
    """Give each entry its player's present name, and bring no notice of what ended before the upgrade."""
    alias = schema_editor.connection.alias
    entries = apps.get_model("tournaments", "Entry").objects.using(alias)
    players = apps.get_model("lobby", "Player").objects.using(alias).filter(pk=OuterRef("player"))
    entries.filter(player__is_deleted=False).update(name=Subquery(players.values("name")))
    entries.filter(Q(tournament__status="finished") | Q(state="removed")).update(is_dismissed=True)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0005_end_causes_names_and_rulings")]

    operations = [migrations.RunPython(fill_entries, migrations.RunPython.noop)]
