from django.db import migrations, models

GAME = models.OneToOneField(
    "lobby.game", models.CASCADE, primary_key=True, related_name="%(app_label)s_options", serialize=False
)


class Migration(migrations.Migration):
    initial = True
    dependencies = [("lobby", "0001_initial")]
    operations = [
        migrations.CreateModel(
            "ConnectFourOptions", [("game", GAME), ("rows", models.PositiveSmallIntegerField())]
        )
    ]
