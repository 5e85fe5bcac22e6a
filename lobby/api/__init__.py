"""The HTTP API. docs/api.md describes it."""

from .calls import api
from .guard import guarded

urls = guarded(api)
