"""Reading the JSON that callers send, over HTTP or a socket."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from lobby.rules import Refusal, gettext_noop

from .text import is_text

MAX_BYTES = 64 * 1024
MAX_DEPTH = 16


def too_large(limit: int = MAX_BYTES) -> Refusal:
    return Refusal("too_large", gettext_noop("That is too large. The limit is %(kb)s KB."), kb=limit // 1024)


def read_json(raw: str | bytes) -> Any:
    """Parse JSON, or raise `bad_request` or `too_large`."""
    if len(raw) > MAX_BYTES:
        raise too_large()
    try:
        return json.loads(raw, parse_constant=_reject_constant)
    except (ValueError, RecursionError):
        raise Refusal("bad_request", gettext_noop("That is not JSON.")) from None


def require_text(value: Any, depth: int = 0) -> None:
    """Refuse JSON that holds a NUL or a lone surrogate anywhere, so that none is stored or sent back."""
    if depth > MAX_DEPTH:
        raise Refusal("bad_request", gettext_noop("That is nested too deeply."))
    if isinstance(value, str) and not is_text(value):
        raise Refusal("bad_request", gettext_noop("That holds characters that are not text."))
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            require_text(item, depth + 1)


def wrong_shape(faults: Sequence[Mapping[str, Any]]) -> Refusal:
    """Turn the first of pydantic's validation errors into a `bad_request` refusal."""
    where, fault = faults[0]["loc"], faults[0]["msg"]
    return Refusal(
        "bad_request",
        gettext_noop("That is not the shape of this call. %(where)s: %(fault)s."),
        where=str(where[-1])[:40] if where else "action",
        fault=fault[:300],
    )


def _reject_constant(constant: str) -> NoReturn:
    raise ValueError(constant)
