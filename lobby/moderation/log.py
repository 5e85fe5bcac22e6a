"""The moderators' log. An entry is a translatable sentence, its parameters, and links to its objects."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from lobby.models import Decision, DecisionLink, Message, Player
from lobby.rules import gettext_noop

#: The sentence for each action, for entries from version 0.1, which stored no sentence.
OLD_SENTENCES = {
    "abort": gettext_noop("%(staff)s aborted %(game)s."),
    "award": gettext_noop("%(staff)s awarded %(game)s to %(player)s."),
    "delete": gettext_noop("%(staff)s deleted %(game)s."),
    "void": gettext_noop("%(staff)s voided the ratings of %(game)s."),
    "say": gettext_noop("%(staff)s wrote in the chat of %(game)s."),
    "hide": gettext_noop("%(staff)s hid a message in %(game)s."),
    "rename": gettext_noop("%(staff)s reset the name of %(player)s."),
    "warning": gettext_noop("%(staff)s warned %(player)s for %(length)s."),
    "mute": gettext_noop("%(staff)s muted %(player)s for %(length)s."),
    "ban": gettext_noop("%(staff)s banned %(player)s for %(length)s."),
    "ban_address": gettext_noop("%(staff)s banned an address for %(length)s."),
    "lift": gettext_noop("%(staff)s lifted sanction %(sanction)s."),
    "close": gettext_noop("%(staff)s closed report %(report)s."),
    "switch": gettext_noop("%(staff)s set the switches: %(target)s"),
}


@transaction.atomic
def add_entry(staff: str, reason: str, action: str, sentence: str, params: dict[str, object]) -> Decision:
    """Store a log entry, with a link for each model instance in `params`. `Moderator.log` has the details."""
    given = {name: value for name, value in params.items() if value is not None}
    # Format the sentence now, so that a missing parameter raises for the caller and not for a reader.
    sentence % {**given, "staff": staff}
    entry = Decision.objects.create(
        at=timezone.now(),
        staff=staff[:200],
        action=action[:20],
        sentence=sentence,
        params={
            name: {"seconds": round(value.total_seconds())} if isinstance(value, timedelta) else str(value)
            for name, value in given.items()
            if not isinstance(value, Model)
        },
        reason=reason,
    )
    DecisionLink.objects.bulk_create(
        DecisionLink(
            decision=entry, name=name, model=obj._meta.label_lower, object_id=str(obj.pk), text=_label(obj)
        )
        for name, obj in given.items()
        if isinstance(obj, Model)
    )
    return entry


def sentence_of(entry: Decision) -> str:
    return entry.sentence or OLD_SENTENCES.get(entry.action, "%(staff)s: %(target)s")


def erase_name(player: Player, replacement: str) -> None:
    Decision.objects.about(player).update(target="")
    DecisionLink.objects.to(player).update(text=replacement)


def _label(obj: Model) -> str:
    # A message is labelled by its id, since its author may have its text erased.
    return f"#{obj.pk}" if isinstance(obj, Message) else str(obj)[:200]
