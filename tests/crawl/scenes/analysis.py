"""A saved analysis of each kind that has a board: private, shared, and reported."""

from functools import partial

from django.urls import reverse

from lobby.actions.reports import report_text
from lobby.contrib.analysis import engine, saving
from lobby.contrib.analysis.tree import Tree

from ..scene import Scene, Secret


def stories():
    return [partial(saved, kind) for kind in engine.open_kinds()]


def saved(kind, world):
    owner = world.cast.first
    snapshot = world.play(world.start_game(kind.name), 1)
    owner.api.act({"id": snapshot.game.pk}, "resign")
    tree = Tree(kind, snapshot.options).played(snapshot.moves[0].move).commented(world.text("Comment"))
    row = saving.create(owner.player, None, world.text("Preparation"), tree)
    scene = partial(
        Scene,
        subjects=[row],
        variant=kind.name,
        entrances=[reverse("lobby:analysis:index")],
        parameters={"pk": row.pk, "kind_name": kind.name, "game_id": snapshot.game.pk},
    )
    yield scene("private", secrets=[Secret("a private analysis", lambda it: it is not owner, "Preparation")])
    saving.share(row, None, is_shared=True)
    report_text(
        world.cast.watcher.player, world.text("Rude"), author=owner.player, content=row.text, about=row
    )
    yield scene("shared and reported")
