"""Reads trees from files and writes them to files, in the kind's own format."""

from functools import partial

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from lobby import services
from lobby.analysis import TreeFile, TreeFormat
from lobby.games import Kind
from lobby.models import Player
from lobby.records import decode
from lobby.rules import Options, Refusal, gettext_noop

from . import encoding, replaying
from .tree import Tree

LARGEST = 1024 * 1024


def read(
    tree: Tree, upload: "UploadedFile[bytes] | None", pasted: str, player: Player | None, address: str | None
) -> tuple[Tree, TreeFile]:
    """Return the tree of an uploaded or pasted file, and the `TreeFile` with its name and notes.

    The options of `tree` are used wherever the file gives none.
    """
    if bool(upload) == bool(pasted.strip()):
        raise Refusal("bad_record", gettext_noop("Either choose a file or paste its text."))
    raw = upload.read(LARGEST + 1) if upload else pasted.encode(errors="replace")
    if len(raw) > LARGEST:
        message = gettext_noop("That is too large. The limit is %(kb)s KB.")
        raise Refusal("too_large", message, kb=LARGEST // 1024)
    player_id = player.pk if player else None
    job = partial(_read, _format_of(tree.kind), raw, tree.options)
    found = services.run_engine(job, player_id=player_id, address=address, needs_django=True)
    opened = encoding.from_nodes(tree.kind, found.options, found.nodes, 0)
    return opened.forward() if opened.forward().node.is_setup else opened, found


def _read(tree_format: TreeFormat, raw: bytes, options: Options) -> TreeFile:
    return tree_format.read(decode(raw), options)


def download(tree: Tree, name: str, player: Player | None, address: str | None) -> HttpResponse:
    tree_format = _format_of(tree.kind)
    content = replaying.run(partial(_write, name), tree, player.pk if player else None, address)
    filename = f"{slugify(name, allow_unicode=True) or tree.kind.name}.{tree_format.name}"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, content_type=tree_format.media_type, headers=headers)


def _write(name: str, tree: Tree) -> bytes:
    tree, positions = tree.replayed()
    return _format_of(tree.kind).write(TreeFile(tree.options, tree.nodes, name), positions)


def _format_of(kind: Kind) -> TreeFormat:
    if kind.analysis.tree_format is None:
        raise services.not_found()
    return kind.analysis.tree_format
