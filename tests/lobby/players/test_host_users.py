"""Accounts and the moderators' group in a site with its own user model, and a second database."""

import subprocess
import sys

import pytest

from tests.support.needs import ROOT
from tests.support.servers import clean_environment

MODELS = """
from django.contrib.auth.models import AbstractBaseUser, AbstractUser, BaseUserManager
from django.db import models

class Named(AbstractUser):
    groups = user_permissions = None

class ByEmail(AbstractBaseUser):
    email = models.EmailField(unique=True)
    city = models.CharField(max_length=40)
    people = BaseUserManager()
    USERNAME_FIELD, REQUIRED_FIELDS = "email", ["city"]
"""
SETTINGS = """
from config.settings import *

class Router:
    def allow_migrate(self, db, app_label, **hints):
        return db == "default"

INSTALLED_APPS = [*INSTALLED_APPS, "members"]
AUTH_USER_MODEL = "members.{model}"
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.AllowAllUsersModelBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ALLOWED_HOSTS = ["testserver"]
DATABASES["other"] = {{"ENGINE": "django.db.backends.sqlite3", "NAME": "other.sqlite3"}}
DATABASE_ROUTERS = [Router()]
"""
VISIT = """
import django
django.setup()
from django.core.management import call_command
from django.test import Client
from lobby.models import Player

call_command("makemigrations", "members", verbosity=0)
call_command("migrate", verbosity=0)
call_command("migrate", database="other", verbosity=0)
fields, password = {fields}, "a-long-password"
form = {{**fields, "password1": password, "password2": password}}
here, there = Client(), Client()
url = here.post("/gomoku/", {{"opponent": "computer"}}).url
answers = [client.post("/account/sign-up/", form) for client in (here, there)]
there.post("/account/sign-in/", {{"username": [*fields.values()][0], "password": password}})
answers += [here.get(url), there.get(url)]
print([it.status_code for it in answers], "river" in Player.objects.get().name)
"""


@pytest.mark.system
@pytest.mark.parametrize(
    ("model", "fields", "is_public"),
    [
        ("Named", {"username": "river"}, True),
        ("ByEmail", {"email": "river@example.org", "city": "Vic"}, False),
    ],
)
def test_any_user_model_signs_up_and_an_email_address_is_never_a_name(tmp_path, model, fields, is_public):
    (tmp_path / "members").mkdir()
    (tmp_path / "members/__init__.py").touch()
    (tmp_path / "members/models.py").write_text(MODELS)
    (tmp_path / "host.py").write_text(SETTINGS.format(model=model))
    environment = clean_environment(DJANGO_SETTINGS_MODULE="host", PARLOUR_DATA_DIR=tmp_path, PYTHONPATH=ROOT)
    command = [sys.executable, "-c", VISIT.format(fields=fields)]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=180)
    assert run.stdout == f"[302, 422, 200, 200] {is_public}\n", run.stderr
