"""Keeps a long benchmark's results in a file, so that a stopped run can go on."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


class ResultLog:
    """Each line of the file is a key and its result, as JSON. Without a path, nothing is written."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        lines = path.read_text().splitlines() if path and path.exists() else []
        self._results: dict[str, Any] = dict(map(json.loads, lines))

    def get(self, key: str, compute: Callable[[], Any]) -> Any:
        """Return the result with this key, and compute it if the file does not have it."""
        if key not in self._results:
            self._results[key] = compute()
            if self._path:
                with self._path.open("a") as file:
                    print(json.dumps([key, self._results[key]]), file=file)
        return self._results[key]
