from typing import Any

from django.db import migrations, models
from django.db.models import Exists, OuterRef


def mark_stored_games(apps: Any, schema_editor: Any) -> None:
    """Mark the games against the computer in which a person's move was stored together with the game."""
    alias = schema_editor.connection.alias
    given = apps.get_model("lobby", "Move").objects.filter(
        game=OuterRef("pk"),
        at=OuterRef("created"),
        game__seats__number=models.F("seat"),
        game__seats__player__isnull=False,
    )
    games = apps.get_model("lobby", "Game").objects.using(alias)
    games.filter(Exists(given), opponent="computer", imported=False).update(from_position=True)


class Migration(migrations.Migration):
    dependencies = [("lobby", "0023_erasures")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="from_position",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunPython(mark_stored_games, migrations.RunPython.noop),
    ]
