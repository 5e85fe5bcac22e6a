from datetime import timedelta

from django.db import models

from .internal import InternalModel

#: A browser that has had no answer may send its form again for this long, and is given the first answer.
KEEP_SENT_FORMS = timedelta(minutes=10)


class SentForm(InternalModel):
    """A form that was posted lately, and its response. `lobby.views.repeated_forms` writes and reads it."""

    id = models.CharField(primary_key=True, max_length=64)
    at = models.DateTimeField(db_index=True)
    #: The response, which is null while the view runs. Only the same request can derive its encryption key.
    response = models.BinaryField(null=True)
