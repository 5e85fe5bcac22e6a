from typing import Any

from lobby.extensions import Topic
from lobby.models import Player

from . import saving


class AccessTopic(Topic):
    """It has no parts: its refusal reloads the pages of an analysis that was deleted or made private."""

    name = "analysis"
    is_personal = True

    def load(self, key: str) -> str:
        return key

    def render(self, data: Any, player: Player | None) -> dict[str, str]:
        saving.find(data, player)
        return {}
