"""Keeping what an engine has found out, so that a later answer is never worse informed than an earlier."""

from dataclasses import asdict, replace

from django.db import transaction
from django.utils import timezone

from lobby.analysis import Evaluation
from lobby.games import Kind
from lobby.models import PositionEvaluation
from lobby.play.evaluations import from_json, key_of
from lobby.rules import Options, Position


def store_evaluation(kind: Kind, options: Options, position: Position, evaluation: Evaluation) -> None:
    """Store an evaluation. Of two that were made at once the deeper stays, with the advice of both."""
    if not (evaluation.lines or evaluation.advised) or (key := key_of(kind, options, position)) is None:
        return
    fresh = {"evaluation": asdict(evaluation), "used": timezone.now().date()}
    with transaction.atomic():
        row, created = PositionEvaluation.objects.select_for_update().get_or_create(key=key, defaults=fresh)
        if created:
            return
        kept, other = evaluation, from_json(row.evaluation)
        if not kept.lines or (other.engine == kept.engine and other.nodes > kept.nodes):
            kept, other = other, kept
        advised = [*(move for move in other.advised if move not in kept.advised), *kept.advised]
        fresh["evaluation"] = asdict(replace(kept, advised=advised))
        if fresh != {"evaluation": row.evaluation, "used": row.used}:
            PositionEvaluation.objects.filter(key=key).update(**fresh)
