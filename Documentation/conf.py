# SPDX-License-Identifier: GPL-2.0
"""Sphinx configuration: "make docs" builds the manual, "make man" the man pages."""

import glob
import os
import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "sphinx"))


def find_kernel_doc() -> str:
    """The kernel's own script, from a kbuild package or a tree of headers."""
    found = [*sorted(glob.glob("/usr/lib/linux-kbuild-*/scripts/kernel-doc")),
             *sorted(glob.glob("/lib/modules/*/*/scripts/kernel-doc"))]
    return os.environ.get("KERNEL_DOC", found[0] if found else "")


project = "dbf"
author = ""
version = release = re.findall(
    r'DBF_VERSION "(.*)"', (HERE.parent / "include/uapi/dbf_version.h").read_text())[0]

extensions = ["kernel_doc", "man_layout"]
kernel_doc_script = find_kernel_doc()
kernel_doc_top = str(HERE.parent)

primary_domain = "c"
highlight_language = "none"
c_id_attributes = ["__user", "__always_inline"]
# Two hyphens start an option; they are no dash.
smartquotes = False

html_title = f"dbf {version}"
html_show_copyright = False
html_theme_options = {"description": "A flight recorder for Linux drivers",
                      "page_width": "1100px"}

man_pages = [
    ("reference/command", "dbf",
     "read and control the logs of dbf and s390dbf", "", 1),
    ("system/timeline", "dbf-timeline",
     "put events of many clocks on one time axis", "", 1),
    ("reference/controls", "dbf",
     "files and parameters of the flight recorder module", "", 4),
    ("system/operating", "dbf", "from installing to sending a file", "", 7),
    ("system/crash", "dbf-crash", "read the flight recorder after a crash", "", 7),
]
if kernel_doc_script:
    man_pages += [
        ("reference/libdbf", "libdbf", "read dbf logs from a program", "", 3),
        ("reference/api", "dbf", "log from a driver", "", 9),
    ]
