"""What the job registry and topics store."""

from django.db import models


class JobRun(models.Model):
    """When a periodic job is next due. The process that postpones `due` is the one that runs the job."""

    name = models.CharField(primary_key=True, max_length=100)
    due = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class TopicChange(models.Model):
    """A record that topics changed. Processes poll the recent ones, in case a broadcast was lost."""

    at = models.DateTimeField(db_index=True)
    #: The topics that changed, each as "name:key".
    topics = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return " ".join(self.topics)
