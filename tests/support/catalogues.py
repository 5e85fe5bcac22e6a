"""Brings the .po files up to date with the strings in the code. `make translations` runs it."""

import re
import subprocess
import sys
from pathlib import Path

from .needs import ROOT

LANGUAGES = ["ca", "ja", "sk"]
APPS = ["lobby", "gomoku", "battleship", "nim", "config"]


def files(root: Path, language: str = "*") -> list[Path]:
    return [it for app in APPS for it in (root / app).glob(f"**/locale/{language}/LC_MESSAGES/django.po")]


def extract(root: Path) -> None:
    """Extract each app's strings to its own catalogues, and those of templates/ to the site's."""
    code = (
        "from django.conf import settings; settings.configure(LOCALE_PATHS=['config/locale']); "
        "from django.core.management import execute_from_command_line as run; run()"
    )
    others = [path.name for path in root.iterdir() if path.name not in [*APPS, "templates"]]
    options = ["--no-location", "--no-obsolete", "--no-wrap", *(f"--locale={code}" for code in LANGUAGES)]
    ignored = [f"--ignore={name}" for name in others]
    subprocess.run([sys.executable, "-c", code, "makemessages", *options, *ignored], cwd=root, check=True)
    # Drop the creation date and the address for bugs, or every run would change every file.
    for catalogue in files(root):
        text = catalogue.read_text(encoding="utf-8")
        catalogue.write_text(
            re.sub(r'"(POT-Creation-Date|Report-Msgid-Bugs-To):.*\n', "", text), encoding="utf-8"
        )


if __name__ == "__main__":
    extract(ROOT)
