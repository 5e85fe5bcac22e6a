"""What an app declares to the crawl: stories, each of which passes through scenes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Secret:
    """Something that only some visitors may learn."""

    name: str
    #: Whether it is kept from this visitor now. It is asked after every request, which may have revealed it.
    is_kept_from: Callable
    #: Text that none of their responses may contain.
    text: str = ""
    #: Changes the secret in the database. None of their responses may change with it.
    change: Callable | None = None


@dataclass(frozen=True)
class Scene:
    """The database as a story has just left it."""

    state: str
    #: The rows that it is about. A URL that names one of them is a page of this scene.
    subjects: Sequence = ()
    #: What else sets it apart from other scenes in this state, such as its kind and preset.
    variant: dict = field(default_factory=dict)
    #: Where visitors begin, beside the subjects' own pages: lists that show them, and links in mail.
    entrances: Sequence[str] = ()
    #: Values for the parameters of URLs, beside `<model>_id` for each subject.
    parameters: dict = field(default_factory=dict)
    #: What to type into the empty fields of these names.
    answers: dict = field(default_factory=dict)
    secrets: Sequence[Secret] = ()

    def __str__(self):
        return ", ".join([*self.variant.values(), self.state])
