"""What a template would output, found without rendering it, since a system check has no request."""

from collections.abc import Iterator
from typing import Any

from django.template.base import TextNode, VariableNode
from django.template.loader_tags import BlockNode, ExtendsNode, IncludeNode


def outline(template: Any) -> str:
    """Return a template's text and `{{ variables }}` from every branch, without blocks that no parent has."""
    chain = [template]
    while parent := _parent(chain):
        chain.append(parent)
    blocks: dict[str, list[BlockNode]] = {}
    for each in chain:
        for block in each.nodelist.get_nodes_by_type(BlockNode):
            blocks.setdefault(block.name, []).append(block)
    return "".join(_walk(template.engine, chain[-1].nodelist, blocks, []))


def _parent(chain: list[Any]) -> Any:
    """Return the parent of the chain's last template, or None if it has none or names it by a variable."""
    for node in chain[-1].nodelist.get_nodes_by_type(ExtendsNode):
        if isinstance(name := node.parent_name.var, str):
            return chain[0].engine.find_template(name, skip=[it.origin for it in chain])[0]
    return None


def _walk(engine: Any, nodes: Any, blocks: dict[str, list[BlockNode]], supers: list[Any]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, TextNode):
            yield node.s
        elif isinstance(node, BlockNode):
            first, *rest = blocks[node.name]
            yield from _walk(engine, first.nodelist, blocks, rest)
        elif isinstance(node, VariableNode):
            name = str(node.filter_expression.var)
            if name == "block.super" and supers:
                yield from _walk(engine, supers[0].nodelist, blocks, supers[1:])
            yield f"{{{{ {name} }}}}"
        elif isinstance(node, IncludeNode) and isinstance(node.template.var, str):
            # Includes are followed for one level only, since a host's menu may include itself.
            yield engine.get_template(node.template.var).source
        else:
            for attribute in node.child_nodelists:
                yield from _walk(engine, getattr(node, attribute, None) or (), blocks, supers)
