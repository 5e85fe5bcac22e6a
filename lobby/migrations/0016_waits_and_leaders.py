from django.db import migrations, models

import lobby.models.games


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0015_fill_beaten_levels"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="standing",
            name="leaders",
        ),
        migrations.AddField(
            model_name="game",
            name="waited",
            field=models.JSONField(default=lobby.models.games.zeros),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="leader_mu",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="leader_sigma",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="has_place",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="standing",
            name="leader_games",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="standing",
            name="leader_mu",
            field=models.FloatField(default=25.0),
        ),
        migrations.AddField(
            model_name="standing",
            name="leader_sigma",
            field=models.FloatField(default=8.333333333333334),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(condition=models.Q(("leader_games__gt", 0)), fields=["kind"], name="leaders"),
        ),
    ]
