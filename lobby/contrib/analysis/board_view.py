"""The board's page. Its form carries the whole tree, so nothing is stored until a player saves it."""

from collections.abc import Callable, Sequence
from operator import methodcaller
from random import SystemRandom
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from lobby import services
from lobby.analysis import LONGEST_COMMENT, Line
from lobby.games import Kind, kinds
from lobby.rules import Refusal
from lobby.views import PageView

from . import encoding, engine, files, rendering, saving
from .models import NAME_LENGTH, Analysis
from .topics import AccessTopic
from .tree import Tree

#: The values of the field `do` that only move about in the tree or edit it.
STEPS: dict[str, Callable[[Tree], Tree]] = {
    "start": methodcaller("at", 0),
    "back": Tree.back,
    "forward": Tree.forward,
    "end": Tree.end,
    "previous": methodcaller("sibling", -1),
    "next": methodcaller("sibling", 1),
    "promote": Tree.promoted,
    "prune": Tree.pruned,
}
#: The most moves of an engine's line that one request plays.
LONGEST_LINE = 250


class BoardView(PageView):
    tree: Tree
    #: The saved analysis that the page was opened from, and the version that it had then.
    analysis: Analysis | None = None
    version = 0
    name = ""
    uses_engine = is_editing = False
    notes: Sequence[Refusal] = ()

    @classmethod
    def is_safe_to_repeat(cls, request: HttpRequest) -> bool:
        """The form carries the whole tree, so only saving stores anything that a repeat could add to."""
        return request.POST.get("do") not in ("save", "copy")

    def get(self, request: HttpRequest, kind_name: str = "", pk: str = "") -> HttpResponse:
        kind = self.open(kind_name, pk)
        self.uses_engine = request.GET.get("engine") == "1"
        self.is_editing = request.GET.get("edit") == "1" and bool(kind.analysis.tools)
        if self.analysis:
            self.tree = saving.tree_of(self.analysis)
            self.tree = self.tree.at(encoding.number_in(request.GET.get("at"), self.tree.current))
            self.name, self.version = self.analysis.name, self.analysis.version
        else:
            options = encoding.options_in(kind, request.GET)
            if not options.is_dealt() and "moves" not in request.GET:
                return redirect(self.address_of(Tree(kind, options.dealt(SystemRandom()))))
            self.tree = encoding.from_address(kind, options, request.GET)
        return self.show(searches=True)

    def post(self, request: HttpRequest, kind_name: str = "", pk: str = "") -> HttpResponse:
        posted = request.POST
        try:
            kind = self.open(kind_name, pk)
        except Refusal:
            # It was deleted or made private meanwhile. What is on the page can still be used and saved.
            kind = self.open(posted.get("kind", ""), "")
        self.tree = encoding.from_form(kind, posted.get("tree", ""))
        self.name, self.version = posted.get("name", ""), encoding.number_in(posted.get("version"), 0)
        self.uses_engine = posted.get("engine") == "1"
        self.is_editing = posted.get("edit") == "1" and bool(kind.analysis.tools)
        try:
            if "comment" in posted:
                self.tree = self.tree.commented(posted["comment"])
            if response := self.run(posted.get("do", "")):
                return response
        except Refusal as refusal:
            return self.show(refusal)
        if not self.wants_json and not (self.analysis or self.name or self.notes) and self.is_addressable():
            return redirect(self.address_of(self.tree))
        # The script asks for the lines separately, so that stepping never waits for the engine.
        return self.show(searches=not self.wants_json or posted.get("do") == "search")

    def open(self, kind_name: str, pk: str) -> Kind:
        if pk:
            self.analysis = saving.find(pk, self.player)
            kind_name = self.analysis.kind
        if kind_name not in kinds:
            raise services.not_found()
        engine.require_open(kinds[kind_name])
        return kinds[kind_name]

    def run(self, command: str) -> HttpResponse | None:
        """Carry out what the pressed button asks. Without a response, the board is shown again."""
        if command in ("save", "copy"):
            return redirect(self.save(as_copy=command == "copy"))
        if command in ("share", "unshare") and self.analysis and self.is_owner:
            saving.share(self.analysis, self.address, is_shared=command == "share")
            AccessTopic.publish(self.analysis.pk)
        elif command == "download":
            name = services.clean_text(self.name, NAME_LENGTH)
            return files.download(self.tree, name, self.player, self.address)
        elif command == "read":
            upload, pasted = self.request.FILES.get("file"), self.request.POST.get("text", "")
            self.tree, found = files.read(self.tree, upload, pasted, self.player, self.address)
            self.analysis, self.name, self.notes = None, found.name[:NAME_LENGTH], found.notes
        elif command == "new":
            return redirect(self.address_of(self.new_tree()))
        elif command in ("engine-on", "engine-off"):
            self.uses_engine = command == "engine-on"
        elif command in ("edit", "edited"):
            self.is_editing = command == "edit" and bool(self.tree.kind.analysis.tools)
        else:
            tree = STEPS[command](self.tree) if command in STEPS else self.changed_tree(command)
            # A move that the rules refuse must be found before the tree is taken over.
            tree.position  # noqa: B018
            self.tree = tree
        return None

    def changed_tree(self, command: str) -> Tree:
        tree, posted, hooks = self.tree, self.request.POST, self.tree.kind.analysis
        if "at" in posted:
            return tree.at(encoding.number_in(posted["at"], tree.current))
        if "line" in posted:
            for move in posted["line"].splitlines()[:LONGEST_LINE]:
                tree = tree.played(move)
            return tree
        if command in hooks.commands:
            return tree.set_up(hooks.edit(tree.position, command, ""))
        if not (move := posted.get("typed") or posted.get("move", "")):
            return tree
        if self.is_editing:
            return tree.set_up(hooks.edit(tree.position, self.tool, move))
        return tree.played(" ".join([move, *posted.getlist(f"{move}_argument")]))

    def new_tree(self) -> Tree:
        kind = self.tree.kind
        form = kind.form(self.request.POST, prefix="new")
        if not form.is_valid():
            field = next(it for it in form if it.errors)
            raise Refusal("bad_option", "%(label)s: %(fault)s", label=field.label, fault=field.errors[0])
        return Tree(kind, kind.options.read(form.options()).dealt(SystemRandom()))

    def save(self, *, as_copy: bool) -> Analysis:
        name = saving.clean_name(self.name)
        if self.analysis and self.is_owner and not as_copy:
            saving.update(self.analysis, self.address, name, self.tree, self.version)
            return self.analysis
        return saving.create(self.get_or_create_player(), self.address, name, self.tree)

    @property
    def is_owner(self) -> bool:
        return saving.is_owner(self.analysis, self.player)

    @property
    def tool(self) -> str:
        tools = self.tree.kind.analysis.tools
        return tool if (tool := self.request.POST.get("tool", "")) in tools else next(iter(tools), "")

    def is_addressable(self) -> bool:
        """Whether the address would hold all that the page does. It does not hold the editor's tool."""
        return encoding.fits_address(self.tree) and not self.is_editing

    def address_of(self, tree: Tree) -> str:
        if self.analysis and self.is_stored(tree):
            address = f"{self.analysis.get_absolute_url()}?at={tree.current}"
        else:
            address = encoding.address(tree)
        return f"{address}{'&' if '?' in address else '?'}engine=1" if self.uses_engine else address

    def is_stored(self, tree: Tree) -> bool:
        return bool(self.analysis and self.analysis.nodes == [list(node) for node in tree.nodes])

    def search(self) -> tuple[list[Line], str]:
        """The engine's lines, or why there are none."""
        tree = self.tree
        try:
            return engine.evaluate(
                tree.kind, tree.options, tree.position, self.player, self.address
            ).lines, ""
        except Refusal as refusal:
            return [], services.message_of(refusal)

    def show(self, refusal: Refusal | None = None, *, searches: bool = False) -> HttpResponse:
        tree, kind, hooks = self.tree, self.tree.kind, self.tree.kind.analysis
        has_engine = engine.is_available(kind)
        wants_lines = has_engine and self.uses_engine and not (self.is_editing or tree.position.outcome())
        searches = wants_lines and (searches or not self.wants_json)
        lines, fault = self.search() if searches else ([], "")
        context: dict[str, Any] = {
            "kind": kind,
            "hooks": hooks,
            "has_engine": has_engine,
            "uses_engine": self.uses_engine,
            "is_searching": wants_lines and not searches,
            "engine_fault": fault,
            "is_editing": self.is_editing,
            "tool": self.tool,
            "new_game": encoding.address(Tree(kind, tree.options)),
        }
        state = {
            "parts": rendering.parts(tree, lines, context),
            "fields": {
                "tree": encoding.to_form(tree),
                "engine": "1" if self.uses_engine else "",
                "edit": "1" if self.is_editing else "",
                "version": str(self.version),
                "kind": kind.name,
            },
            "comment": tree.node.comment,
            "link": self.request.build_absolute_uri(encoding.address(tree)),
            "address": self.page_address(),
            "is_unsaved": bool(self.analysis) and not self.is_stored(tree),
        }
        if self.wants_json:
            return JsonResponse({**state, "refusal": refusal and services.message_of(refusal)})
        return self.page("analysis/board.html", {**context, **state, **self.page_context(refusal)}, refusal)

    def page_address(self) -> str:
        """A changed analysis keeps its own address, so that a reload can still save it."""
        if self.analysis and not self.is_stored(self.tree):
            return self.analysis.get_absolute_url()
        return self.address_of(self.tree)

    def page_context(self, refusal: Refusal | None) -> dict[str, Any]:
        kind, posted = self.tree.kind, self.request.POST
        failed = posted.get("do") if refusal else None
        initial = kind.form.initial_for(self.tree.options.model_dump())
        return {
            "analysis": self.analysis,
            "access": self.analysis and AccessTopic.for_page(self.analysis.pk, self.player),
            "is_owner": self.is_owner,
            "shared_link": self.analysis
            and self.request.build_absolute_uri(self.analysis.get_absolute_url()),
            "name": self.name,
            "title": self.analysis.name if self.analysis else gettext("Analysis board"),
            "notes": [services.message_of(note) for note in self.notes],
            "options_form": kind.form(posted if failed == "new" else None, initial=initial, prefix="new"),
            "failed": failed,
            "pasted": posted.get("text", "") if failed else "",
            "draft": posted.get("comment") if refusal else None,
            "limits": {"name": str(NAME_LENGTH), "comment": str(LONGEST_COMMENT)},
        }
