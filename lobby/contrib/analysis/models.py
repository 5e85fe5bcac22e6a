from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lobby.models import ID_LENGTH, Player, new_id

NAME_LENGTH = 80


class Analysis(models.Model):
    """A tree of variations that a player has saved. It is kept until they delete it."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", verbose_name=_("player"))
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    kind = models.CharField(_("kind"), max_length=40)
    options = models.JSONField()
    #: The tree: a list of `lobby.analysis.Node`s, each stored as a list.
    nodes = models.JSONField()
    #: The index of the node at which the analysis opens.
    current = models.PositiveIntegerField(default=0)
    is_shared = models.BooleanField(_("shared by link"), default=False)
    #: The version for optimistic locking, so that one tab cannot overwrite what another saved.
    version = models.PositiveIntegerField(default=1)
    updated = models.DateTimeField(_("saved"))

    class Meta:
        verbose_name = _("analysis")
        verbose_name_plural = _("analyses")
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lobby:analysis:saved", args=[self.pk])

    @property
    def text(self) -> str:
        """Return all that the author wrote: the name, and then each comment on a new line."""
        return "\n".join([self.name, *(comment for _parent, _move, comment in self.nodes if comment)])
