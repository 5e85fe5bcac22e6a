import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import lobby.models.games
import lobby.models.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, verbose_name="when")),
                ("staff", models.CharField(max_length=200, verbose_name="who")),
                ("action", models.CharField(max_length=20, verbose_name="what")),
                ("target", models.CharField(max_length=200, verbose_name="on")),
                ("reason", models.TextField(verbose_name="why")),
            ],
            options={
                "verbose_name": "decision",
                "verbose_name_plural": "decisions",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("beat", models.DateTimeField()),
                ("settled", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Lock",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Process",
            fields=[
                ("id", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("seen", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Switches",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pause_games",
                    models.BooleanField(
                        default=False,
                        help_text="Games that have begun go on.",
                        verbose_name="pause new games",
                    ),
                ),
                (
                    "hide_invitations",
                    models.BooleanField(
                        default=False, verbose_name="hide invitation messages from the lobby"
                    ),
                ),
                ("notice", models.CharField(blank=True, max_length=300, verbose_name="notice on every page")),
                ("version", models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                "verbose_name": "switches",
                "verbose_name_plural": "switches",
                "default_permissions": ["view", "change"],
            },
        ),
        migrations.CreateModel(
            name="DailyCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("kind", models.CharField(max_length=40)),
                ("games", models.PositiveIntegerField()),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("day", "kind"), name="one_count_a_day")],
            },
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=lobby.models.ids.new_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=24, verbose_name="name")),
                ("token_hash", models.CharField(editable=False, max_length=64, null=True, unique=True)),
                ("is_bot", models.BooleanField(default=False, verbose_name="bot")),
                ("created", models.DateTimeField(verbose_name="created")),
                ("last_request", models.DateTimeField(db_index=True, verbose_name="last request")),
                ("last_seen", models.DateTimeField(db_index=True, verbose_name="last seen")),
                (
                    "user",
                    models.OneToOneField(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="parlour_player",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "player",
                "verbose_name_plural": "players",
                "permissions": [
                    ("sanction_player", "Can rename, warn, mute and ban players, and lift sanctions"),
                    ("view_address", "Can see players' network addresses"),
                ],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=lobby.models.ids.new_id,
                        editable=False,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("kind", models.CharField(max_length=40, verbose_name="kind")),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "open"), ("active", "active"), ("finished", "finished")],
                        default="open",
                        max_length=8,
                        verbose_name="status",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("created", models.DateTimeField(verbose_name="created")),
                ("request_key", models.CharField(blank=True, max_length=64)),
                ("asked_options", models.JSONField(default=dict)),
                (
                    "opponent",
                    models.CharField(
                        choices=[("anyone", "Anyone"), ("invite", "A friend"), ("computer", "The computer")],
                        max_length=8,
                        verbose_name="opponent",
                    ),
                ),
                ("level", models.CharField(blank=True, max_length=20, verbose_name="level")),
                ("watchable", models.BooleanField(default=False, verbose_name="watchable")),
                ("rated", models.BooleanField(default=False, verbose_name="rated")),
                ("imported", models.BooleanField(default=False, verbose_name="imported")),
                ("import_note", models.JSONField(null=True)),
                ("clock_seconds", models.PositiveIntegerField(null=True)),
                ("clock_increment", models.PositiveIntegerField(null=True)),
                ("invitation", models.TextField(blank=True, verbose_name="invitation")),
                ("to_act", models.JSONField(default=list)),
                ("turns", models.JSONField(default=lobby.models.games.zeros)),
                ("remaining", models.JSONField(default=lobby.models.games.zeros)),
                ("since", models.DateTimeField()),
                ("deadline", models.DateTimeField(null=True)),
                ("computer_due", models.DateTimeField(null=True)),
                ("hint", models.TextField(null=True)),
                (
                    "offer",
                    models.CharField(
                        blank=True,
                        choices=[("draw", "draw"), ("takeback", "takeback"), ("rematch", "rematch")],
                        max_length=8,
                    ),
                ),
                ("offer_id", models.PositiveIntegerField(null=True)),
                ("offer_seat", models.PositiveSmallIntegerField(null=True)),
                ("rematch", models.CharField(blank=True, max_length=16)),
                ("finished", models.DateTimeField(null=True, verbose_name="finished")),
                ("winner", models.PositiveSmallIntegerField(null=True, verbose_name="winner")),
                ("reason", models.CharField(blank=True, max_length=40, verbose_name="reason")),
                (
                    "creator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="lobby.player",
                        verbose_name="creator",
                    ),
                ),
            ],
            options={
                "verbose_name": "game",
                "verbose_name_plural": "games",
                "permissions": [("decide_game", "Can abort and award games, and void their ratings")],
                "default_permissions": ["view", "delete"],
            },
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "blocked",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocked_by",
                        to="lobby.player",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks",
                        to="lobby.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Attendance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="lobby.player")),
                (
                    "process",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="lobby.process"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(verbose_name="created")),
                ("reporter_name", models.CharField(max_length=24, verbose_name="reported by")),
                ("player_name", models.CharField(max_length=24, verbose_name="player")),
                ("address", models.GenericIPAddressField(blank=True, null=True, verbose_name="address")),
                ("text", models.TextField(verbose_name="reason")),
                ("kind", models.CharField(max_length=40, verbose_name="kind")),
                ("game_id", models.CharField(db_index=True, max_length=16, verbose_name="game")),
                ("message_id", models.BigIntegerField(null=True)),
                ("chat", models.JSONField(default=list)),
                ("moves", models.JSONField(default=list)),
                ("closed", models.DateTimeField(null=True, verbose_name="closed")),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reports",
                        to="lobby.player",
                        verbose_name="player",
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reports_made",
                        to="lobby.player",
                    ),
                ),
            ],
            options={
                "verbose_name": "report",
                "verbose_name_plural": "reports",
                "permissions": [("close_report", "Can close reports")],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Sanction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "measure",
                    models.CharField(
                        choices=[("warning", "warning"), ("mute", "mute"), ("ban", "ban")],
                        max_length=8,
                        verbose_name="measure",
                    ),
                ),
                ("on_network", models.BooleanField(default=False, verbose_name="on the address")),
                (
                    "network",
                    models.CharField(blank=True, db_index=True, max_length=43, verbose_name="address"),
                ),
                ("reason", models.TextField(verbose_name="reason")),
                ("created", models.DateTimeField(verbose_name="created")),
                ("until", models.DateTimeField(db_index=True, verbose_name="until")),
                ("lifted", models.BooleanField(default=False, verbose_name="lifted")),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sanctions",
                        to="lobby.player",
                        verbose_name="player",
                    ),
                ),
            ],
            options={
                "verbose_name": "sanction",
                "verbose_name_plural": "sanctions",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField(verbose_name="seat")),
                ("network", models.CharField(blank=True, db_index=True, max_length=43)),
                ("address", models.GenericIPAddressField(blank=True, null=True, verbose_name="address")),
                ("at", models.DateTimeField()),
                ("name", models.CharField(blank=True, max_length=24)),
                ("rating", models.IntegerField(null=True)),
                ("provisional", models.BooleanField(default=False)),
                ("rating_change", models.IntegerField(null=True)),
                ("score", models.FloatField(default=0)),
                ("mutes_opponent", models.BooleanField(default=False)),
                ("offers_refused", models.PositiveSmallIntegerField(default=0)),
                ("saw_result", models.BooleanField(default=False)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="lobby.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="lobby.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Seek",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                ("mu", models.FloatField()),
                ("address", models.GenericIPAddressField(null=True)),
                ("created", models.DateTimeField()),
                ("renewed", models.DateTimeField(db_index=True)),
                ("game_id", models.CharField(blank=True, max_length=16)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="lobby.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                ("won", models.PositiveIntegerField(default=0)),
                ("drawn", models.PositiveIntegerField(default=0)),
                ("lost", models.PositiveIntegerField(default=0)),
                ("mu", models.FloatField(default=25.0)),
                ("sigma", models.FloatField(default=8.333333333333334)),
                ("rated_games", models.PositiveIntegerField(default=0)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="lobby.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="RatingChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game_id", models.CharField(max_length=16)),
                ("at", models.DateTimeField()),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                (
                    "standing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="lobby.standing",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="lobby.game",
                    ),
                ),
                ("judgements", models.JSONField(default=list)),
                ("due", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(
                        condition=models.Q(("due__isnull", False)), fields=["due"], name="review_due"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seat", models.PositiveSmallIntegerField(null=True, verbose_name="seat")),
                ("text", models.TextField(verbose_name="text")),
                ("at", models.DateTimeField(verbose_name="sent")),
                ("address", models.GenericIPAddressField(blank=True, null=True, verbose_name="address")),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden")),
                ("is_invitation", models.BooleanField(default=False)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="lobby.game",
                        verbose_name="game",
                    ),
                ),
            ],
            options={
                "verbose_name": "chat message",
                "verbose_name_plural": "chat messages",
                "permissions": [("hide_message", "Can hide chat messages")],
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("address__isnull", False)), fields=["at"], name="message_address"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("seat", models.PositiveSmallIntegerField()),
                ("turn", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="lobby.game",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("game", "number"), name="one_move_at_a_time")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["status", "opponent", "-created"], name="game_lists"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["created"], name="game_created"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("finished__isnull", False)), fields=["finished"], name="game_finished"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("imported", True)), fields=["finished"], name="game_imports"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("deadline__isnull", False)), fields=["deadline"], name="game_deadline"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("computer_due__isnull", False)),
                fields=["computer_due"],
                name="game_computer_due",
            ),
        ),
        migrations.AddConstraint(
            model_name="block",
            constraint=models.UniqueConstraint(fields=("player", "blocked"), name="one_block"),
        ),
        migrations.AddConstraint(
            model_name="attendance",
            constraint=models.UniqueConstraint(fields=("process", "player"), name="one_attendance"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["closed", "created"], name="report_queue"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("address__isnull", False)), fields=["created"], name="report_address"
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("address__isnull", False)), fields=["at"], name="seat_address"
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_player_a_seat"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.CheckConstraint(condition=models.Q(("number__lte", 1)), name="two_seats"),
        ),
        migrations.AddConstraint(
            model_name="seek",
            constraint=models.UniqueConstraint(fields=("player", "kind"), name="one_seek"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("rated_games__gt", 0)), fields=["kind", "-mu"], name="leaders"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("player", "kind"), name="one_standing"),
        ),
        migrations.AddConstraint(
            model_name="ratingchange",
            constraint=models.UniqueConstraint(fields=("game_id", "standing"), name="rated_once"),
        ),
    ]
