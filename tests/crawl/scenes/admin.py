"""A site on which moderators have work waiting, and have done some."""

from datetime import timedelta

from django.contrib.contenttypes.models import ContentType
from django.urls import reverse

from lobby.actions.moderation import Moderator
from lobby.games import kinds
from lobby.models import Game, Measure

from ..scene import Scene


def stories():
    return [moderated]


def moderated(world):
    cast, kind = world.cast, next(iter(kinds))
    game = {"id": world.start_game(kind, rated=kinds[kind].is_rated)}
    world.play(game["id"], 2)
    said = cast.second.api.do(game, "chat", text=world.text("Insult"))["chat"][-1]
    cast.first.api.do(game, "report", text=world.text("Rude"), message=said["id"])
    cast.watcher.api.create(kind, message=world.text("Advert"))
    moderator = Moderator("moderator", world.text("Reason"))
    moderator.sanction(cast.watcher.player, Measure.WARNING, timedelta(days=1))
    parameters = {"content_type_id": ContentType.objects.get_for_model(Game).pk, "object_id": game["id"]}
    yield Scene("reported", entrances=[reverse("admin:index")], parameters=parameters)
