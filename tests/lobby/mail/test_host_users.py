"""Email in a site whose user model has no email field, no `is_active` column and a UUID for its key."""

import subprocess
import sys

import pytest

from tests.lobby.players.test_host_users import SETTINGS
from tests.support.needs import ROOT
from tests.support.servers import clean_environment

MODELS = """
import uuid
from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.db import models

class Member(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    handle = models.CharField(max_length=20, unique=True)
    people = BaseUserManager()
    USERNAME_FIELD = "handle"
"""
VISIT = """
import django
django.setup()
from django.core import mail
from django.core.management import call_command
from django.test import Client
from lobby.mail.sending import send_next

def link():
    send_next()
    return mail.outbox.pop().body.split("\\n\\n")[1]

call_command("makemigrations", "members", verbosity=0)
call_command("migrate", verbosity=0)
here, there, old, new = Client(), Client(), "a-long-password", "another-long-password"
here.post("/account/sign-up/", {"handle": "river", "password1": old, "password2": old})
here.post("/account/email/", {"email": "river@example.test", "password": old})
here.get(link())
there.post("/account/reset/", {"email": "river@example.test"})
there.post(there.get(link()).url, {"new_password1": new, "new_password2": new})
print(there.login(username="river", password=new))
"""


@pytest.mark.system
def test_any_user_model_confirms_an_address_and_resets_its_password(tmp_path):
    (tmp_path / "members").mkdir()
    (tmp_path / "members/__init__.py").touch()
    (tmp_path / "members/models.py").write_text(MODELS)
    (tmp_path / "host.py").write_text(SETTINGS.format(model="Member"))
    environment = clean_environment(
        DJANGO_SETTINGS_MODULE="host", PARLOUR_DATA_DIR=tmp_path, PYTHONPATH=ROOT, EMAIL_URL="memorymail://"
    )
    command = [sys.executable, "-c", VISIT]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=180)
    assert run.stdout == "True\n", run.stderr
