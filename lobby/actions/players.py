import hashlib
import secrets

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from .. import notices, text
from ..models import NAME_LENGTH, UNFINISHED, Game, Player, new_id
from ..names import friendly_name
from ..rules import Refusal, gettext_noop


def create_player(name: str = "") -> tuple[Player, str]:
    """A new player, and the API token that is theirs. Only its hash is stored."""
    token = secrets.token_urlsafe(32)
    player = blank_player(new_id(), name)
    player.token_hash = hash_of(token)
    player.save(force_insert=True)
    return player, token


def blank_player(player_id: str, name: str = "") -> Player:
    now = timezone.now()
    name = text.cleaned(name, NAME_LENGTH) or friendly_name()
    return Player(id=player_id, name=name, created=now, last_request=now, last_seen=now)


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def valid_name(typed: str) -> str:
    name = text.cleaned(typed, NAME_LENGTH)
    if not name:
        raise Refusal("bad_request", gettext_noop("Type a name first."))
    return name


def rename(player: Player, name: str) -> None:
    player.name = valid_name(name)
    with transaction.atomic():
        game_ids = list(
            Game.objects.filter(seats__player=player, status__in=UNFINISHED).values_list("pk", flat=True)
        )
        Game.objects.filter(pk__in=game_ids).update(version=F("version") + 1)
        player.save(update_fields=["name"])
        notices.announce(*game_ids, lists=True)
