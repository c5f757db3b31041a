# SPDX-License-Identifier: GPL-2.0
"""The kernel-doc directive, with the options that it has in the kernel's manual.

Debian packages the kernel's script, but its Sphinx glue only with the whole source.
Unlike there, whatever the script complains of is a Sphinx warning.
"""

import subprocess
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore
from docutils.parsers.rst import directives  # type: ignore
from docutils.statemachine import StringList, string2lines  # type: ignore
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, switch_source_input

logger = logging.getLogger(__name__)


class KernelDoc(SphinxDirective):
    required_arguments = 1
    option_spec = dict.fromkeys(
        ["doc", "identifiers", "no-identifiers", "export", "internal"],
        directives.unchanged)

    def selection(self) -> list[str]:
        words = [f"-{name}" for name in ("export", "internal") if name in self.options]
        if "doc" in self.options:
            words += ["-function", self.options["doc"]]
        if self.options.get("identifiers") == "":
            words += ["-no-doc-sections"]
        flags = {"identifiers": "-function", "no-identifiers": "-nosymbol"}
        for option, flag in flags.items():
            for name in self.options.get(option, "").split():
                words += [flag, name]
        return words

    def extract(self, source: Path) -> str:
        if not self.config.kernel_doc_script:
            # The man pages that need it are left out then.
            if self.env.app.builder.name != "man":
                raise self.error("no kernel-doc script: run scripts/setup docs, "
                                 "or set KERNEL_DOC to its path")
            return ""
        result = subprocess.run(
            [self.config.kernel_doc_script, "-rst", "-sphinx-version", "5.0.0",
             *self.selection(), str(source)], capture_output=True, text=True)
        if result.stderr or result.returncode:
            logger.warning("kernel-doc: %s", result.stderr.strip() or "failed",
                           location=self.get_location())
        return result.stdout

    def run(self) -> Any:
        source = Path(self.config.kernel_doc_top, self.arguments[0])
        self.env.note_dependency(str(source))
        lines = string2lines(self.extract(source), convert_whitespace=True)
        text = StringList(lines, f"kernel-doc of {self.arguments[0]}")
        holder = nodes.section()
        with switch_source_input(self.state, text):
            self.state.nested_parse(text, 0, holder, match_titles=True)
        return holder.children


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("kernel_doc_script", "", "env")
    app.add_config_value("kernel_doc_top", "", "env")
    app.add_directive("kernel-doc", KernelDoc)
    return {"parallel_read_safe": True}
