from django.db import models


class InternalModel(models.Model):
    """The base of a table that the admin never shows, and that so needs no permissions."""

    class Meta:
        abstract = True
        default_permissions = ()
