from tests.lobby.conftest import _database, ann, bob, start  # noqa: F401
from tests.lobby.contrib.tournaments.conftest import evening  # noqa: F401
