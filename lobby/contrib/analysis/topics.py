from typing import Any

from lobby.extensions import Topic
from lobby.models import Player

from . import saving


class AccessTopic(Topic):
    """Reloads the open pages of an analysis once it is deleted or made private.

    The topic renders no parts. The reload comes from the refusal that `render` raises.
    """

    name = "analysis"
    is_personal = True

    def load(self, key: str) -> str:
        return key

    def render(self, data: Any, player: Player | None) -> dict[str, str]:
        saving.find(data, player)
        return {}
