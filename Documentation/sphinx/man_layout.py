# SPDX-License-Identifier: GPL-2.0
"""What a page of the manual needs to read well as a man page."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import docname_join

# scripts/install puts the real place in.
MANUAL = "/usr/share/doc/dbf"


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


def say_where_cited_pages_are(app: Sphinx, tree: Any, name: str) -> None:
    """A man page has no links, only the titles of the pages that it cites."""
    if app.builder.name != "man":
        return
    cited = {docname_join(name, link["reftarget"])
             for link in app.env.get_doctree(name).findall(addnodes.pending_xref)
             if link["reftype"] == "doc"}
    files = [f"{app.env.titles[page].astext()}: {page}.txt"
             for page in sorted(cited & app.env.titles.keys())]
    section = nodes.section("", nodes.title(text="The manual"), nodes.paragraph(
        text=f"The whole manual is in {MANUAL}, starting with index.txt."))
    if files:
        section += nodes.paragraph(text="This page cites:")
        section += nodes.literal_block(text="\n".join(files))
    tree.next_node(nodes.section).append(section)


def remove_vertical_rules(app: Sphinx, error: Any) -> None:
    """groff complains when one crosses the end of a page."""
    if app.builder.name != "man" or error:
        return
    for page in Path(app.outdir).glob("*.[1-9]"):
        page.write_text(re.sub(r"^(\|l)+\|\.$", lambda row: row[0].replace("|", ""),
                               page.read_text("utf-8"), flags=re.M), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", add_heading)
    app.connect("doctree-resolved", say_where_cited_pages_are)
    app.connect("build-finished", remove_vertical_rules)
    return {"parallel_read_safe": True}
