# SPDX-License-Identifier: GPL-2.0
"""In a man page, give a page's opening text a heading, or it would run on in NAME."""

from typing import Any

from docutils import nodes  # type: ignore
from sphinx.application import Sphinx


def add_heading(app: Sphinx, tree: Any, name: str) -> None:
    if app.builder.name != "man":
        return
    page = tree.next_node(nodes.section)
    opening = [node for node in page.children[1:]
               if not isinstance(node, (nodes.section, nodes.Invisible))]
    if not opening:
        return
    for node in opening:
        page.remove(node)
    page.insert(1, nodes.section("", nodes.title(text="Description"), *opening))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", add_heading)
    return {"parallel_read_safe": True}
