"""What an app declares to the crawl: stories, each of which passes through scenes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Secret:
    """Something that only some visitors may learn."""

    name: str
    #: Tells whether the secret is kept from a visitor now. It is asked after every request, which may have
    #: revealed the secret.
    is_kept_from: Callable
    #: Text that no response to such a visitor may contain.
    text: str = ""
    #: Changes the secret in the database. No response to such a visitor may change with it.
    change: Callable | None = None


@dataclass(frozen=True)
class Scene:
    """One state of the database that a story has reached, with what the crawl needs to look at it."""

    state: str
    #: The rows that the scene is about.
    subjects: Sequence = ()
    #: What else changes the scene's pages and buttons, such as a game's kind or a tournament's format.
    variant: str = ""
    #: The preset that is played. It changes what pages show, and seldom what their buttons do.
    preset: str = ""
    #: Where visitors begin, beside the subjects' own pages: lists that show them, and links in mail.
    entrances: Sequence[str] = ()
    #: Values for the parameters of URLs, beside `<model>_id` for each subject.
    parameters: dict = field(default_factory=dict)
    #: What to type into the empty fields of these names.
    answers: dict = field(default_factory=dict)
    secrets: Sequence[Secret] = ()

    def __str__(self):
        return ", ".join(filter(None, [self.variant, self.preset, self.state]))

    def is_named_in(self, url):
        """Return whether an address is a page of this scene, which it is if its path has a subject's id."""
        path = url.partition("?")[0]
        return any(isinstance(it.pk, str) and it.pk in path for it in self.subjects)
