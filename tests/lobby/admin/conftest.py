import pytest
from django.contrib.auth.models import Group, Permission
from django.test import Client

from tests.support.api import MARKUP, Caller

from .pages import ADDRESS, FLEET


@pytest.fixture
def staff(django_user_model):
    def sign_in(*, moderates=True, also=(), **fields):
        name = f"staff{django_user_model.objects.count()}"
        user, client = django_user_model.objects.create_user(name, **{"is_staff": True, **fields}), Client()
        user.groups.set(Group.objects.filter(name="Moderators") if moderates else [])
        user.user_permissions.set(Permission.objects.filter(codename__in=also))
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def quarrel(ann):
    """Return a function that reports a Battleship player who has placed a fleet and typed markup."""

    def quarrel():
        rude = Caller(MARKUP, ADDRESS)
        game = rude.create("battleship", options={"size": 6, "fleet": [3]}, message=MARKUP, watchable=True)
        rude.do(game, "move", move=FLEET)
        game = ann.join(game)
        return ann.do(game, "report", text=MARKUP, message=game["chat"][0]["id"])

    return quarrel
