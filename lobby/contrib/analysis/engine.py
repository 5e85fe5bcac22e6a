"""Asking a kind's engine about a position, on the visitor's share of the engines' time."""

from functools import partial

from lobby import services
from lobby.analysis import Line
from lobby.games import Kind, kinds
from lobby.models import Game, Opponent, Player
from lobby.rules import Options, Position, Refusal, gettext_noop, replay

SEARCHES = services.RateLimit("analysis.searches", "60/minute; 1000/hour", "600/minute")
#: Visitors who are not yet players can be told apart only by their network.
VISITORS_SEARCHES = services.RateLimit("analysis.visitors", network="240/minute; 4000/hour")


def open_kinds() -> list[Kind]:
    return [kind for kind in kinds.values() if not kind.has_secrets]


def require_open(kind: Kind) -> None:
    if kind.has_secrets:
        raise services.not_allowed(gettext_noop("A game with secrets has no analysis board."))


def best_lines(
    kind: Kind, options: Options, position: Position, player: Player | None, address: str | None
) -> list[Line]:
    """Up to three, the best first, and none once the game is over."""
    if (find_lines := kind.analysis.line_finder()) is None:
        raise services.not_allowed(gettext_noop("This game has no engine for analysis."))
    if position.outcome():
        return []
    services.require_engine_allowed(player, kind.name)
    if player:
        SEARCHES.hit(player.pk, address)
        _refuse_own_game(kind, options, position, player)
    else:
        VISITORS_SEARCHES.hit(address=address)
    job = partial(find_lines, options, position)
    return services.run_engine(job, player_id=player.pk if player else None, address=address)


def _refuse_own_game(kind: Kind, options: Options, position: Position, player: Player) -> None:
    key = kind.analysis.position_key(options, position)
    games = Game.objects.unfinished().played_by(player).filter(kind=kind.name)
    for game_id in games.exclude(opponent=Opponent.COMPUTER, event_url="").values_list("pk", flat=True):
        try:
            game = services.read_game(game_id, player)
        except Refusal as refusal:
            # It was cancelled since the query.
            if refusal.code == "game_gone":
                continue
            raise
        if kind.analysis.position_key(game.options, replay(game.options, game.moves)) == key:
            raise services.not_allowed(
                gettext_noop("This position stands in a game that you are playing. Finish that game first.")
            )
