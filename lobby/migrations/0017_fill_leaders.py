from collections import defaultdict
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

from lobby.core import ratings


def rate_games_between_accounts(apps: Any, schema_editor: Any) -> None:
    """A deleted game has left only its rating changes, so it counts as a win for whoever gained."""
    alias = schema_editor.connection.alias
    changes = apps.get_model("lobby", "RatingChange").objects.using(alias)
    standings = apps.get_model("lobby", "Standing").objects.using(alias)
    draws = apps.get_model("lobby", "Game").objects.using(alias).filter(pk=OuterRef("game_id"), winner=None)
    rows = changes.filter(standing__player__user__isnull=False).annotate(is_draw=Exists(draws))
    skills: dict[int, ratings.Skill] = defaultdict(lambda: ratings.Skill(ratings.MU, ratings.SIGMA))
    opponents = defaultdict(list)
    for _game_id, group in groupby(rows.order_by("at", "game_id", "-mu"), attrgetter("game_id")):
        if len(pair := list(group)) < 2:
            continue
        before = [skills[change.standing_id] for change in pair]
        after = ratings.after(before, None if pair[0].is_draw else 0)
        for change, other, old, new in zip(pair, reversed(pair), before, after, strict=True):
            changes.filter(pk=change.pk).update(leader_mu=new.mu - old.mu, leader_sigma=new.sigma - old.sigma)
            skills[change.standing_id] = new
            opponents[change.standing_id].append(other.standing_id)
    for pk, met in opponents.items():
        standings.filter(pk=pk).update(
            leader_mu=skills[pk].mu,
            leader_sigma=skills[pk].sigma,
            leader_games=len(met),
            has_place=len(met) >= 5 and len(set(met)) >= 3,
        )


class Migration(migrations.Migration):
    dependencies = [("lobby", "0016_waits_and_leaders")]
    operations = [migrations.RunPython(rate_games_between_accounts, migrations.RunPython.noop)]
