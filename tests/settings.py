"""The tests' settings: the site's own, with a fourth kind installed. DATABASE_URL and REDIS_URL apply."""

import atexit
import os
import shutil
import tempfile

scratch = tempfile.mkdtemp(prefix="parlour-tests-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ["PARLOUR_DATA_DIR"] = scratch
os.environ["PARLOUR_FSYNC"] = "off"

from config.database import LOCK_LIMIT  # noqa: E402
from config.service_urls import email_settings  # noqa: E402
from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, INSTALLED_APPS, MIDDLEWARE  # noqa: E402

# No test may reach a real mail server or push service.
globals().update(email_settings("memorymail://"))
PARLOUR_PUSH_ORIGINS = []
# At a low priority, an engine would hardly run while other tests keep the cores busy.
PARLOUR_ENGINE_NICENESS = 0
# What a request costs depends on the machine. The tests of budgets turn them on, with a fake clock.
PARLOUR_CPU_SHARE = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
INSTALLED_APPS = [*INSTALLED_APPS, "tests.race"]
# The static middleware would list every file again for each test client. Tests with real servers cover it.
MIDDLEWARE = [name for name in MIDDLEWARE if not name.endswith("StaticMiddleware")]

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # The database is a file, since threads that share a database in memory do not lock as they do in
    # production.
    DATABASES["default"]["TEST"] = {"NAME": f"{scratch}/test.sqlite3"}
else:
    # A test is one long transaction, which may wait for an engine. tests/cluster covers the time limits.
    DATABASES["default"]["OPTIONS"]["options"] = LOCK_LIMIT
    del DATABASES["default"]["OPTIONS"]["pool"]["connection_class"]
