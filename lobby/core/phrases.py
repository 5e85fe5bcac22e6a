"""The set phrases of a game whose chat allows nothing else. Stored messages and programs rely on the keys."""

from django.utils.translation import pgettext_lazy

PHRASES = {
    "hello": pgettext_lazy("chat phrase", "Hello!"),
    "good_luck": pgettext_lazy("chat phrase", "Good luck!"),
    "good_move": pgettext_lazy("chat phrase", "Good move!"),
    "oops": pgettext_lazy("chat phrase", "Oops!"),
    "one_moment": pgettext_lazy("chat phrase", "One moment, please."),
    "thanks": pgettext_lazy("chat phrase", "Thank you!"),
    "good_game": pgettext_lazy("chat phrase", "Good game!"),
    "goodbye": pgettext_lazy("chat phrase", "Goodbye!"),
}
