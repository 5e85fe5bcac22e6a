"""What a moderator can do to the rows of a list, and the form that each action asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lobby.actions.moderation import Moderator
from lobby.core import text
from lobby.core.clocks import DAY, HOUR
from lobby.core.refusals import message_of, not_allowed
from lobby.models import Measure, Player
from lobby.models.moderation import REASON_LENGTH
from lobby.moderation.sanctions import Sanctions
from lobby.rendering.wording import duration
from lobby.rules import Refusal, gettext_noop

from .wording import player_names, sanction_state, sanction_title

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SANCTION = "lobby.sanction_player"


class ReasonForm(forms.Form):
    """Asks for a moderator's reason, and is the base of every action's form.

    `rows` holds the selected rows.
    """

    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("It goes into the log."),
        widget=forms.TextInput({"autofocus": True, "size": 60}),
    )

    def __init__(self, *args: Any, rows: Sequence[Any] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rows = rows

    def clean_reason(self) -> str:
        try:
            return text.cleaned(self.cleaned_data["reason"], REASON_LENGTH)
        except Refusal as refusal:
            raise forms.ValidationError(message_of(refusal)) from None


class SanctionForm(ReasonForm):
    lasts = forms.TypedChoiceField(
        label=_("For how long"),
        choices=lambda: [(it, duration(it)) for it in (HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY)],
        coerce=lambda seconds: timedelta(seconds=int(seconds)),
        initial=DAY,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"].help_text = _("The player will read it, and it goes into the log.")


class ChatMessageForm(ReasonForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"].label = _("Message to the players")


class AwardForm(ReasonForm):
    winner = forms.TypedChoiceField(label=_("Winner"), coerce=int, widget=forms.RadioSelect)
    field_order = ["winner", "reason"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        by_seat = zip(*map(player_names, self.rows), strict=True)
        winner: Any = self.fields["winner"]
        winner.choices = [(seat, ", ".join(dict.fromkeys(names))) for seat, names in enumerate(by_seat)]


@dataclass(frozen=True)
class ModeratorAction:
    name: str
    title: "StrOrPromise"
    permission: str
    #: Carries out the action. It gets the moderator, one row and the form's cleaned data, and may raise
    #: `Refusal`.
    apply: Callable[[Moderator, Any, dict[str, Any]], object]
    form: type[ReasonForm] = ReasonForm
    #: Tells whether a row's page has a button for the action.
    applies_to: Callable[[Any], object] = lambda row: True
    #: Returns a remark about a row, for the confirmation page.
    note: Callable[[Any], str] = lambda row: ""


def player_actions(
    player_of: Callable[[Any], Player | None], address_of: Callable[[Any], str | None]
) -> list[ModeratorAction]:
    """Return the actions that warn, mute, ban or rename a row's player, or ban its address."""

    def exists(row: Any) -> bool:
        player = player_of(row)
        return player is not None and not player.is_deleted

    def existing(row: Any) -> Player:
        if (player := player_of(row)) and not player.is_deleted:
            return player
        raise not_allowed(gettext_noop("This player no longer exists."))

    def sanction(measure: Measure, name: str, title: "StrOrPromise") -> ModeratorAction:
        return ModeratorAction(
            name,
            title,
            SANCTION,
            lambda moderator, row, data: moderator.sanction(existing(row), measure, data["lasts"]),
            SanctionForm,
            exists,
            lambda row: _already_in_force(Sanctions.of(player_of(row)), measure),
        )

    return [
        sanction(Measure.WARNING, "warn", _("Warn the player")),
        sanction(Measure.MUTE, "mute", _("Mute the player")),
        sanction(Measure.BAN, "ban", _("Ban the player")),
        ModeratorAction(
            "ban_address",
            _("Ban the address"),
            SANCTION,
            lambda moderator, row, data: moderator.ban_address(
                address_of(row), data["lasts"], player_of(row)
            ),
            SanctionForm,
            address_of,
            lambda row: _already_in_force(Sanctions.of(None, address_of(row)), Measure.BAN),
        ),
        ModeratorAction(
            "reset_name",
            _("Reset the name"),
            SANCTION,
            lambda moderator, row, _data: moderator.reset_name(existing(row)),
            applies_to=exists,
        ),
    ]


def _already_in_force(in_force: Sanctions, measure: Measure) -> str:
    longest = next((it for it in in_force.sanctions if it.measure == measure), None)
    if longest is None:
        return ""
    advice = _("A new one will not shorten it.")
    return f"{sanction_title(longest)}: {sanction_state(longest)} · {advice}"
