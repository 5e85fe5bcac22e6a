from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lobby import services
from lobby.extensions import Link
from lobby.models import Player
from lobby.rules import Refusal
from lobby.views import PageView

from .. import mistakes
from ..mistakes import Fault, Mistake, Retry
from ..models import Attempt
from .board import analysis_url, board_context

FAULTS = {
    "repeated": gettext_lazy("That is the move that was played in the game."),
    "only_ahead": gettext_lazy("You stay well ahead, but another move wins by force."),
    "missed_win": gettext_lazy("That lets the forced win slip."),
    "weaker": gettext_lazy("That holds, but another move is much better."),
    "losing": gettext_lazy("That leaves you lost, or nearly so."),
}


class MistakeListView(PageView):
    """Lists the player's mistakes. With `?next`, it redirects to the first that they have not retried."""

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
            retry = mistakes.submit(mistake, request.POST["move"], player, self.address)
        except Refusal as refusal:
            return self.show_turn(mistake, refusal)
        if retry.fault:
            return self.show_failed(mistake, retry, retry.fault)
        named = {"move": mistake.info.kind.analysis.describe_move(retry.move)}
        return self.show(mistake, "won", _("Solved!"), _("%(move)s is better.") % named, [retry.move])

    def show_failed(self, mistake: Mistake, retry: Retry, fault: Fault) -> HttpResponse:
        move, line, describe = retry.move, retry.line, mistake.info.kind.analysis.describe_move
        sentences = [str(FAULTS[fault])] if line or fault != "losing" else [_("That loses the game.")]
        if line:
            sentences.append(_("The reply is %(move)s.") % {"move": describe(line[0])})
        if len(line) > 1:
            sentences.append(_("The win goes on: %(moves)s.") % {"moves": ", ".join(map(describe, line[1:]))})
        if move == mistake.judgement.best:
            sentences.append(_("A deeper search has refuted this move since the review named it."))
        heading = _("%(move)s is good, but not the best") if fault == "only_ahead" else _("Not %(move)s")
        heading %= {"move": describe(move)}
        return self.show(mistake, "lost", heading, " ".join(sentences), [move, *line[:1]])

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
        heading = _("Find the forced win") if mistake.had_win else _("Find a better move")
        return self.show(mistake, "yours", heading, detail, [], refusal)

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
