# SPDX-License-Identifier: GPL-2.0
"""What a page of the manual needs to read well as a man page."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore
from sphinx.application import Sphinx


def add_heading(app: Sphinx, tree: Any, name: str) -> None:
    """The opening text would otherwise run on in NAME."""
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


def remove_vertical_rules(app: Sphinx, error: Any) -> None:
    """groff complains when one crosses the end of a page."""
    if app.builder.name != "man" or error:
        return
    for page in Path(app.outdir).glob("*.[1-9]"):
        page.write_text(re.sub(r"^(\|l)+\|\.$", lambda row: row[0].replace("|", ""),
                               page.read_text("utf-8"), flags=re.M), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", add_heading)
    app.connect("build-finished", remove_vertical_rules)
    return {"parallel_read_safe": True}
