"""The server beside another version of it, and beside itself with Django's own ASGI handler."""

import sys
from functools import partial

from . import costs, whole_games
from .clients import RelayClients
from .scripts import KINDS
from .sites import RELAY, site
from .whole_games import PageVisit, RelayVisit, visits

SERVE = ["serve", "--port", "{port}"]
WITH_DJANGOS_HANDLER = """
from django.core.asgi import get_asgi_application
from parlour import cli, handler
handler.get_asgi_application = get_asgi_application
cli.main()
"""
#: The path of another installation's `parlour` command. `--other` sets it.
OTHER_PARLOUR = ""


async def handler() -> None:
    """A whole game on pages with `config/handler.py`, and with Django's own ASGI handler in its place."""
    async with site() as pooled, site([sys.executable, "-c", WITH_DJANGOS_HANDLER, *SERVE]) as stock:
        await whole_games.compare({"Pooled": (pooled, PageVisit), "Django's": (stock, PageVisit)})


async def version() -> None:
    """A whole game and a move on SQLite, in this version and in the one that `--other` names."""
    async with site(RELAY) as relay, site() as this, site([OTHER_PARLOUR, *SERVE], PYTHONPATH="") as other:
        await whole_games.compare({"Relay": (relay, RelayVisit)} | visits(this) | visits(other, ", other"))
        print()
        mixed = costs.games(*KINDS)
        runs = {
            f"{label}{name}": partial(each.whole_games, client_class, mixed)
            for label, client_class in costs.CLIENT_CLASSES.items()
            for name, each in {"": this, ", other": other}.items()
        }
        await costs.compare({"Relay": partial(relay.whole_games, RelayClients, mixed), **runs})
