from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from lobby import services
from lobby.extensions import Link
from lobby.models import Player
from lobby.rules import Refusal
from lobby.views import PageView

from .. import mistakes
from ..mistakes import Mistake
from ..models import Attempt
from .board import analysis_url, board_context


class MistakeListView(PageView):
    """With `?next`, it leads to the first mistake that has not been tried again."""

    def get(self, request: HttpRequest) -> HttpResponse:
        found = mistakes.of_player(self.player) if self.player else []
        attempts = Attempt.objects.filter(player=self.player, game_id__in={it.key[0] for it in found})
        solved = {(it.game_id, it.puzzle): it.is_solved for it in attempts}
        if "next" in request.GET and (untried := [it for it in found if it.key not in solved]):
            return redirect(untried[0].url)
        return self.page("puzzles/mistakes.html", {"rows": [(it, solved.get(it.key)) for it in found]})


class MistakeView(PageView):
    def get(self, request: HttpRequest, game_id: str, number: int) -> HttpResponse:
        return self.show_turn(self.find(game_id, number)[0])

    def post(self, request: HttpRequest, game_id: str, number: int) -> HttpResponse:
        mistake, player = self.find(game_id, number)
        try:
            if "solution" in request.POST:
                return self.show_solution(mistake, player)
            if "move" not in request.POST:
                return self.show_turn(mistake)
            result, (move,), line = mistakes.submit(mistake, request.POST["move"], player, self.address)
        except Refusal as refusal:
            return self.show_turn(mistake, refusal)
        describe = mistake.info.kind.analysis.describe_move
        named = {"move": describe(move)}
        if result == "solved":
            return self.show(mistake, "won", _("Solved!"), _("%(move)s is better.") % named, [move])
        detail = (
            _("The reply is %(move)s.") % {"move": describe(line[0])} if line else _("That loses the game.")
        )
        if len(line) > 1:
            detail += " " + _("The win goes on: %(moves)s.") % {"moves": ", ".join(map(describe, line[1:]))}
        if move == mistake.judgement.best:
            detail += " " + _("A deeper search has refuted this move since the review named it.")
        return self.show(mistake, "lost", _("Not %(move)s") % named, detail, [move, *line[:1]])

    def show_solution(self, mistake: Mistake, player: Player) -> HttpResponse:
        best, describe = (
            mistakes.solution(mistake, player, self.address),
            mistake.info.kind.analysis.describe_move,
        )
        mistakes.record(mistake, player, is_solved=False)
        detail = describe(best)
        if best != mistake.judgement.best:
            moves = {"best": describe(best), "earlier": describe(mistake.judgement.best)}
            detail = _("A deeper search prefers %(best)s to %(earlier)s, which the review named.") % moves
        return self.show(mistake, "solution", _("The solution"), detail, [best])

    def find(self, game_id: str, number: int) -> tuple[Mistake, Player]:
        if self.player:
            for mistake in mistakes.in_game(game_id, self.player):
                if mistake.index + 1 == number:
                    return mistake, self.player
        raise services.not_found()

    def show_turn(self, mistake: Mistake, refusal: Refusal | None = None) -> HttpResponse:
        played = mistake.info.kind.analysis.describe_move(mistake.played.move)
        detail = _("In the game, the move was %(move)s.") % {"move": played}
        return self.show(mistake, "yours", _("Find a better move"), detail, [], refusal)

    def show(
        self,
        mistake: Mistake,
        mood: str,
        heading: str,
        detail: str,
        moves: Sequence[str],
        refusal: Refusal | None = None,
    ) -> HttpResponse:
        info, is_over = mistake.info, mood in {"won", "solution"}
        start = [played.move for played in info.moves[: mistake.index]]
        context: dict[str, Any] = {
            **board_context(info.kind, info.options, start, moves, playable=mood == "yours"),
            "mood": mood,
            "heading": heading,
            "detail": detail,
            "is_over": is_over,
            "title": _("Retry your mistakes"),
            "theme": info.kind.describe(info.options),
            "action": mistake.url,
            "onward": Link(_("Next puzzle"), f"{reverse('lobby:puzzles:mistakes')}?next"),
            "analysis_url": analysis_url(info.kind, info.options, start, moves) if is_over else "",
        }
        return self.page("puzzles/puzzle.html", context, refusal)
