"""Host projects, made by `startproject` and set up from docs/host-site.md."""

import subprocess
import sys

from . import docs
from .servers import Server, clean_environment

PAGE = "host-site.md"
PASSWORD = "only for this test"
#: A user model as unlike Django's own as it can be: no `username`, and a key that is not a number.
MEMBER = """
import uuid
from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.db import models

class Members(BaseUserManager):
    def create_superuser(self, email, password, **fields):
        member = self.model(email=email, is_staff=True, is_superuser=True)
        member.set_password(password)
        member.save()

class Member(AbstractBaseUser, PermissionsMixin):
    key = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    is_staff = models.BooleanField(default=False)
    objects = Members()
    USERNAME_FIELD = "email"

    def get_full_name(self):
        return self.email.partition("@")[0].title() + " of the Club"
"""


class Project:
    def __init__(self, folder, python=sys.executable):
        self.folder, self.python = folder, str(python)
        self._run("-m", "django", "startproject", "mysite", ".")

    def append(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as opened:
            opened.write(f"\n{text}")

    def follow(self, *headings):
        """Add each block of these sections of the manual to the file that it names."""
        for heading in headings:
            for block in docs.blocks(PAGE, ("python", "html"), heading):
                self.append(block.split()[1], block.partition("\n")[2])

    def use_own_user_model(self):
        self.append("club/__init__.py", "")
        self.append("club/models.py", MEMBER)
        self.append("mysite/settings.py", "INSTALLED_APPS += ['club']; AUTH_USER_MODEL = 'club.Member'")
        self.manage("makemigrations", "club")

    def manage(self, *arguments, **settings):
        return self._run("manage.py", *arguments, **settings)

    def migrate(self):
        self._run(*_command("Run", 0)[1:])

    def runserver(self):
        return self._server(*_command("Run", 1)[1:], "--noreload", "127.0.0.1:{port}")

    def in_production(self, program, **settings):
        command = next(it for it in (_command("In production", n) for n in (0, 1)) if it[0] == program)
        return self._server("-m", *(word.replace("8000", "{port}") for word in command), **settings)

    def _server(self, *arguments, **settings):
        return Server(self.folder, command=[self.python, *arguments], PYTHONPATH="", **settings)

    def _run(self, *arguments, **settings):
        done = subprocess.run(
            [self.python, *arguments],
            cwd=self.folder,
            env=clean_environment(PYTHONPATH="", **settings),
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


def _command(heading, line):
    return docs.blocks(PAGE, "sh", heading)[0].splitlines()[line].split()
