from random import SystemRandom

from django.http import HttpRequest, HttpResponse, JsonResponse

from lobby import actions, refusals, snapshots, views
from lobby.rules import Refusal
from lobby.snapshots import Snapshot

from .placing import at_random
from .rules import Options
from .ships import spell


class KindView(views.KindView):
    kind_name = "battleship"


class GameView(views.GameView):
    kind_name = "battleship"


class RandomFleetView(GameView):
    """GET suggests a fleet to the page's editor. POST, for a page without JavaScript, places one."""

    def get(self, request: HttpRequest, game_id: str) -> HttpResponse:
        try:
            return JsonResponse({"fleet": self.fleet_for(snapshots.load(game_id, self.kind_name))})
        except Refusal as refusal:
            return JsonResponse(refusals.as_json(refusal), status=refusals.status_of(refusal))

    def act(self, live: Snapshot) -> Snapshot:
        seat = live.seat_of(self.player)
        if seat is not None and live.game.turns[seat]:
            return live
        return actions.play(live.game.id, self.player, self.fleet_for(live), turn=0)

    def fleet_for(self, live: Snapshot) -> str:
        if live.seat_of(self.player) is None:
            raise refusals.not_a_player()
        assert isinstance(live.options, Options)
        return spell(at_random(live.options.size, live.options.fleet, live.options.touching, SystemRandom()))
