"""The form fields that choose a clock: one of the usual clocks, or any other."""

import math
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lobby.core.clocks import DAY, HOUR, TimeControl
from lobby.rendering.wording import clock_terms

CLOCKS: dict[str, TimeControl | None] = {
    "none": None,
    "1+1": TimeControl(60, 1),
    "3+2": TimeControl(180, 2),
    "5+3": TimeControl(300, 3),
    "10+5": TimeControl(600, 5),
    "20+10": TimeControl(1200, 10),
    "15s": TimeControl(15),
    "1m": TimeControl(60),
    "1d": TimeControl(DAY),
    "3d": TimeControl(3 * DAY),
    "14d": TimeControl(14 * DAY),
}

#: For each custom choice of clock, the fields that belong to it. The page hides them for other choices.
CLOCK_FIELDS = {"bank": ("minutes", "increment"), "per_move": ("limit", "unit")}


class ClockForm(forms.Form):
    """A form with a clock. The template `lobby/parts/clock_fields.html` draws its fields."""

    #: The names in `CLOCKS` that the form does not offer.
    omitted_clocks: tuple[str, ...] = ()

    clock = forms.ChoiceField(label=_("Clock"), required=False)
    minutes = forms.IntegerField(label=_("Minutes each"), required=False, initial=15, min_value=1)
    increment = forms.IntegerField(label=_("Seconds added a move"), required=False, initial=5, min_value=0)
    limit = forms.IntegerField(label=_("Limit for a move"), required=False, initial=30, min_value=1)
    unit = forms.TypedChoiceField(
        label=_("Unit"),
        required=False,
        coerce=int,
        choices=[(1, _("seconds")), (60, _("minutes")), (HOUR, _("hours")), (DAY, _("days"))],
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        clock: Any = self.fields["clock"]
        clock.choices = [
            *((name, clock_terms(it)) for name, it in CLOCKS.items() if name not in self.omitted_clocks),
            ("bank", _("Another bank of time…")),
            ("per_move", _("Another limit for a move…")),
        ]

    @classmethod
    def initial_for(cls, control: TimeControl) -> dict[str, Any]:
        """Return what the fields show for a clock. A bank is rounded up to whole minutes."""
        for name, it in CLOCKS.items():
            if it == control and name not in cls.omitted_clocks:
                return {"clock": name}
        if control.increment is not None:
            return {
                "clock": "bank",
                "minutes": math.ceil(control.seconds / 60),
                "increment": control.increment,
            }
        unit = next(it for it in (DAY, HOUR, 60, 1) if control.seconds % it == 0)
        return {"clock": "per_move", "limit": control.seconds // unit, "unit": unit}

    def clean(self) -> None:
        for clock, names in CLOCK_FIELDS.items():
            if clock != self.cleaned_data.get("clock"):
                self.ignore(*names)

    def ignore(self, *names: str) -> None:
        """Discard the values and errors of fields that another choice has hidden."""
        for name in names:
            self.errors.pop(name, None)
            self.cleaned_data[name] = None

    def time_control(self, default: str) -> TimeControl | None:
        """Return the chosen clock, or raise `bad_option`. `default` names the one for an empty field."""
        given = self.cleaned_data
        if given["clock"] == "bank":
            return TimeControl(60 * (given["minutes"] or 0), given["increment"] or 0)
        if given["clock"] == "per_move":
            return TimeControl((given["limit"] or 0) * (given["unit"] or 1))
        return CLOCKS[given["clock"] or default]
