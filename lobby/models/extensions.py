"""What the job registry and topics store."""

from django.db import models

from .internal import InternalModel


class JobRun(InternalModel):
    """When a periodic job is next due. The process that postpones `due` is the one that runs the job."""

    name = models.CharField(primary_key=True, max_length=100)
    due = models.DateTimeField()


class TopicChange(InternalModel):
    """A record that topics changed. Processes poll the recent ones, in case a broadcast was lost."""

    at = models.DateTimeField(db_index=True)
    #: The topics that changed, each as "name:key".
    topics = models.JSONField()
