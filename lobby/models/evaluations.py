"""What engines have found out about positions."""

from django.db import models

from .internal import InternalModel


class PositionEvaluation(InternalModel):
    """A `lobby.analysis.Evaluation`. It belongs to no player or game, and does not hold its position."""

    #: The SHA-256 of the kind's name and of its evaluator's key for the position.
    key = models.CharField(primary_key=True, max_length=64)
    evaluation = models.JSONField()
    used = models.DateField(db_index=True)
