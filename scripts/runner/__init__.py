# SPDX-License-Identifier: GPL-2.0
"""The guest runner.

A kernel boots once into "init", which waits for work, and that machine is saved
(snapshot). Each run restores it (machine), sends an archive of the modules, files
and script (payload) down a virtio port, and judges the console (splats). Output
and exit status return by ports of their own, where no kernel message can garble
or fake them.
"""

import os
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
BUILD = Path(os.environ.get("BUILD") or TOP / "build")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dbf"
# Where scripts/coverage collects the counters of every guest.
COVERAGE = os.environ.get("GUEST_COVERAGE")


class Failure(Exception):
    """The run cannot go on; the text says why."""


class Hang(Failure):
    """The time limit has passed."""
