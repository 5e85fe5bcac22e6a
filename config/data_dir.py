"""The folder that holds the SQLite file and the generated keys."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

SECRET_KEY_FILE = "secret_key"
SQLITE_FILE = "parlour.sqlite3"


def path() -> Path:
    return Path(os.environ.get("PARLOUR_DATA_DIR") or "data").expanduser().resolve()


def create() -> None:
    path().mkdir(mode=0o700, parents=True, exist_ok=True)


def secret_key() -> str:
    """Return the secret key in the data folder, generating it on first use.

    If the folder does not exist there is no site yet, so a throwaway key is returned.
    """
    fresh = secrets.token_urlsafe(50)
    if not path().is_dir():
        return fresh
    file = path() / SECRET_KEY_FILE
    if not file.exists():
        # A hard link either appears whole or fails, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path()) as draft:
            draft.write(fresh)
            draft.flush()
            os.fsync(draft.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, file)
    return file.read_text().strip()
