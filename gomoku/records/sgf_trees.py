"""SGF as a whole tree, for the analysis board: variations, comments and set-up stones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lobby.analysis import MOST_MOVE_TEXT, MOST_NODES, SETUP, Node, TreeFile
from lobby.notation import Cell
from lobby.records import bad_record, note
from lobby.rules import Refusal, gettext_noop

from .. import setups
from ..grid import BLACK, WHITE
from ..rules import Options, Position, action_of
from . import metadata, sgf, sgf_syntax
from .sgf_syntax import Property, escaped
from .transcript import MOST_ENTRIES, Entry, Transcript, flipped, printable, skipped, title_of, unreadable

#: Our own property, for the moves that SGF has no place for, such as `swap` or a set-up that changes nothing.
ACTION = "XM"
_TEXTS = ("N", "C")
_ADDED = {"AB": BLACK, "AW": WHITE, "AE": None}
_TURNS = {"B": BLACK, "1": BLACK, "W": WHITE, "2": WHITE}
#: The most brackets, nodes and properties in a tree, and the most stones that it may set up or clear.
MOST_TOKENS, MOST_STONES = 15 * MOST_NODES, 25 * MOST_NODES


def read(text: str, assumed: Options) -> TreeFile:
    if not (trees := sgf_syntax.parse(text, MOST_TOKENS)):
        raise bad_record(1, gettext_noop("Line %(line)s: this is not SGF, which begins with “(;”."))
    if trees[0].fault:
        raise trees[0].fault
    reader = _Reader(trees[0].root, assumed)
    reader.read()
    if len(trees) > 1:
        message = gettext_noop("This is game %(number)s of %(count)s in the file. The others were left out.")
        reader.note(note(message, number=1, count=len(trees)))
    name = title_of(*(reader.facts[it].text for it in ("PB", "PW", "DT", "RE")))
    name = name or printable(reader.facts["GN"].text, 200)
    return TreeFile(reader.options, reader.nodes, name, list(reader.notes.values()))


class _Reader:
    def __init__(self, root: sgf_syntax.Node, assumed: Options) -> None:
        self.root, self.facts = root, sgf.game_facts(root)
        #: The first note with each message, so that a large file does not repeat one a hundred times.
        self.notes: dict[str, Refusal] = {}
        #: The opening moves that a game's metadata line gives, by how many turns precede them.
        self.actions: dict[int, list[str]] = {}
        sgf.require_gomoku(self.facts)
        self.options = self._options(assumed)
        comment = self.facts["GC"].text
        self.nodes = [Node(-1, "", "" if metadata.matches(comment) else comment)]
        self.positions = [self.options.start()]
        self.next_movers = _next_movers(root)
        #: Each node's comment so far, in pieces, since any number of the file's nodes may add to one.
        self.comments: dict[int, list[str]] = defaultdict(list, {0: [self.nodes[0].comment]})
        self.stone_count = self.move_text = 0

    def note(self, refusal: Refusal) -> None:
        self.notes.setdefault(refusal.message, refusal)

    def _options(self, assumed: Options) -> Options:
        facts, stones = self.facts, sgf.main_line_stones(self.root)
        size = sgf.read_size(facts["SZ"], stones)
        if metadata.matches(facts["GC"].text):
            turns = [Entry(it.line, Cell(0, 0)) for it in stones if it.name in ("B", "W")]
            stated = metadata.applied(Transcript(size, turns), facts["GC"].line, facts["GC"].text)
            assert stated.options
            if not any(it.name == ACTION for node in self.root.main_line() for it in node.properties):
                count = 0
                for _line, move in stated.entries:
                    if isinstance(move, str):
                        self.actions.setdefault(count, []).append(move)
                    else:
                        count += 1
            return stated.options
        if rule := sgf.named_rule(facts):
            return Options.read({"size": size, "line": min(5, size), "rule": rule})
        self.note(note(gettext_noop("The file names no rule that we know, so the board’s own was used.")))
        return Options.read({"size": size, "line": min(assumed.line, size), "rule": assumed.rule})

    def read(self) -> None:
        """Read the tree depth first into `nodes`.

        Each waiting node has its parent's index and, if it is on the main line, the number of turns so far.
        """
        waiting: list[tuple[sgf_syntax.Node, int, int | None]] = [(self.root, 0, 0)]
        while waiting:
            node, parent, turns = waiting.pop()
            stones = sgf.main_line_stones(sgf_syntax.Node(node.properties))
            self.stone_count += len(stones)
            # `main_line_stones` stops at `MOST_ENTRIES`, so a node with so many may have lost some.
            if stones and (self.stone_count > MOST_STONES or len(stones) == MOST_ENTRIES):
                raise _too_many_setups(stones[0].line)
            at: int | None = self._set_up(parent, node, stones)
            for each in node.properties:
                self._note_if_unread(each)
                if each.name == ACTION and each.text != SETUP and at is not None:
                    at = self._play(at, each.text, each.line)
            for stone in stones:
                if stone.name in ("B", "W") and at is not None:
                    at = self._take_turn(at, stone)
                    turns = None if turns is None else turns + 1
                    for action in self.actions.get(turns or -1, ()):
                        at = at and self._play(at, action, stone.line)
            if at is not None:
                self.comments[at] += [it.values[0].strip() for it in node.properties if it.name in _TEXTS]
                children = [(it, at, None if n else turns) for n, it in enumerate(node.children)]
                waiting += reversed(children)
        for index, texts in self.comments.items():
            self.nodes[index] = self.nodes[index]._replace(comment="\n".join(filter(None, texts)))

    def _note_if_unread(self, each: Property) -> None:
        if each.name in _TEXTS and not sgf.swallows_another(each):
            return
        if each.name in sgf.ANNOTATIONS and each.name not in _TEXTS:
            self.note(note(gettext_noop("The marks on the board and on moves were left out.")))
        elif each.name not in {*sgf.KNOWN, ACTION} or each.name in sgf.OPENING or sgf.swallows_another(each):
            self.note(skipped(each.line, each.name + each.source))

    def _set_up(self, at: int, node: sgf_syntax.Node, stones: list[sgf.Stone]) -> int:
        position = self.positions[at]
        added = [stone for stone in stones if stone.name in _ADDED and stone.point]
        turn = next((it for it in node.properties if it.name == "PL"), None)
        if turn and turn.text.upper() not in _TURNS:
            self.note(skipped(turn.line, turn.name + turn.source))
            turn = None
        is_marked = any(it.name == ACTION and it.text == SETUP for it in node.properties)
        if not added and (turn is None or (_TURNS[turn.text.upper()] == position.colour and not is_marked)):
            return at
        board = setups.stones_of(position)
        for stone in added:
            board.pop(cell := self._cell(stone), None)
            if (colour := _ADDED[stone.name]) is not None:
                board[cell] = colour
        # Without `PL`, the next move shows whose turn it is, and failing that the count of the stones does.
        by_count = "W" if 2 * sum(board.values()) < len(board) else "B"
        mover = turn.text.upper() if turn else self.next_movers[node] or by_count
        return self._add_setup(at, board, _TURNS[mover], (turn or added[0]).line)

    def _take_turn(self, at: int, stone: sgf.Stone) -> int | None:
        position, colour = self.positions[at], _TURNS[stone.name]
        is_pass = stone.point == "" or (stone.point == "tt" and self.options.size < 20)
        if position.colour != colour and not position.outcome():
            message = gettext_noop("Line %(line)s: a move is out of turn, so the turn was changed before it.")
            self.note(bad_record(stone.line, message))
            at = self._add_setup(at, setups.stones_of(position), colour, stone.line)
        if is_pass and "pass" not in position.step.actions and not position.outcome():
            return self._add_setup(at, setups.stones_of(position), 1 - colour, stone.line)
        return self._play(at, "pass" if is_pass else str(self._cell(stone)), stone.line)

    def _play(self, at: int, move: str, line: int) -> int | None:
        """Add a move's node, and return its index.

        If the rules refuse it, return None, which ends its variation.
        """
        position = self.positions[at]
        try:
            if position.outcome():
                raise Refusal("game_over", gettext_noop("This game is over."))
            move = position.read(move)
            after = position.reapply(position.to_act()[0], move)
        except Refusal as refusal:
            message = gettext_noop("Line %(line)s: this move and those after it were left out. %(why)s")
            self.notes.setdefault(refusal.code, bad_record(line, message, why=refusal))
            return None
        return self._add(Node(at, move), after, line)

    def _add_setup(self, at: int, stones: dict[Cell, int], colour: int, line: int) -> int:
        try:
            position = setups.position_of(self.options, stones, colour)
        except Refusal as refusal:
            raise bad_record(line, gettext_noop("Line %(line)s: %(why)s"), why=refusal) from None
        return self._add(Node(at, setups.write(stones, colour)), position, line)

    def _add(self, node: Node, position: Position, line: int) -> int:
        if len(self.nodes) > MOST_NODES:
            message = gettext_noop("Line %(line)s: the file has more than %(most)s moves. Split it up.")
            raise bad_record(line, message, most=MOST_NODES)
        self.move_text += len(node.move)
        if self.move_text > MOST_MOVE_TEXT:
            raise _too_many_setups(line)
        self.nodes.append(node)
        self.positions.append(position)
        return len(self.nodes) - 1

    def _cell(self, stone: sgf.Stone) -> Cell:
        cell = flipped(sgf.cell_of(stone), self.options.size)
        if not cell.is_on(self.options.size):
            message = gettext_noop("Line %(line)s: the point “%(text)s” is not on the board.")
            raise unreadable(stone.line, message, stone.point)
        return cell


def _next_movers(root: sgf_syntax.Node) -> dict[sgf_syntax.Node, str]:
    """Return, for each node, the colour of the first move in the line that it begins, or an empty string."""
    nodes, movers = [root], dict[sgf_syntax.Node, str]()
    for node in nodes:
        nodes += node.children
    for node in reversed(nodes):
        following = movers[node.children[0]] if node.children else ""
        movers[node] = next((it.name for it in node.properties if it.name in ("B", "W")), following)
    return movers


def _too_many_setups(line: int) -> Refusal:
    return bad_record(line, gettext_noop("Line %(line)s: the file sets up too many stones. Split it up."))


def write(tree: TreeFile, positions: Sequence[Position]) -> bytes:
    options, nodes = tree.options, tree.nodes
    assert isinstance(options, Options)
    children: list[list[int]] = [[] for _node in nodes]
    for index, node in enumerate(nodes[1:], 1):
        children[node.parent].append(index)
    # With the main line's opening moves in the metadata line, the file can be imported as a game too.
    transcript = Transcript(options.size, list(_main_line(nodes, children))[:MOST_ENTRIES], options=options)
    facts = {
        "GM": "4",
        "FF": "4",
        "CA": "UTF-8",
        "SZ": str(options.size),
        "RU": sgf.RULE_NAMES[options.rule],
        "GN": tree.name,
        "GC": metadata.write(transcript, with_passes=False),
    }
    parts = ["(;", *(f"{name}[{escaped(text)}]" for name, text in facts.items() if text)]
    # Other programs expect a position's stones in the root node.
    first = int(len(children[0]) == 1 and nodes[1].is_setup and not nodes[0].comment)
    waiting: list[int | str] = [")\n", first]
    while waiting:
        if isinstance(at := waiting.pop(), str):
            parts.append(at)
            continue
        parts += [
            "" if at == first else ";",
            *_properties(nodes[at], positions[nodes[at].parent], positions[at]),
        ]
        for child in reversed(children[at]):
            waiting += [")", child, "\n("] if len(children[at]) > 1 else [child]
    return "".join(parts).encode()


def _main_line(nodes: Sequence[Node], children: list[list[int]]) -> Iterator[Entry]:
    at = 0
    while children[at] and not nodes[at := children[at][0]].is_setup:
        move = nodes[at].move
        yield Entry(0, Cell.named(move) if action_of(move) == "stone" else move)


def _properties(node: Node, before: Position, after: Position) -> Iterator[str]:
    size = after.options.size
    if node.is_setup:
        old, new = setups.stones_of(before), setups.stones_of(after)
        changed = sorted(cell for cell in old | new if old.get(cell) != new.get(cell))
        for name, colour in _ADDED.items():
            if points := "".join(f"[{sgf.point_text(it, size)}]" for it in changed if new.get(it) == colour):
                yield name + points
        yield f"PL[{'BW'[after.colour]}]"
        if not changed and before.colour == after.colour:
            yield f"{ACTION}[{SETUP}]"
    elif node.move and action_of(node.move) in ("stone", "pass"):
        turn = node.move if node.move == "pass" else Cell.named(node.move)
        yield f"{'BW'[before.colour]}[{sgf.point_text(turn, size)}]"
    elif node.move:
        yield f"{ACTION}[{node.move}]"
    if node.comment:
        yield f"C[{escaped(node.comment)}]"
