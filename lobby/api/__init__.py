"""The HTTP API. docs/api.md describes it."""

from ninja import NinjaAPI

from . import games, players, records
from .guard import bearer, guarded

api = NinjaAPI(title="Parlour", version="1", urls_namespace="lobby:api", auth=bearer, docs_url=None)
for module in (players, games, records):
    api.add_router("", module.router)

urls = guarded(api)
