"""A folder for each released version, with a site that it made and the names that it offered."""

from pathlib import Path

RELEASES = Path(__file__).parent
VERSIONS = sorted(folder.name for folder in RELEASES.glob("[0-9]*"))
DATABASES = ["sqlite", "postgresql"]
SECRET_KEY = PASSWORD = "only for the upgrade tests"
