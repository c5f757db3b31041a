# SPDX-License-Identifier: GPL-2.0
"""Write the "newc" archives that the kernel and BusyBox unpack."""

import os
import posixpath
import stat
from pathlib import Path


class Archive:
    def __init__(self) -> None:
        self._members: dict[str, tuple[int, bytes]] = {}

    def add(self, name: str, data: bytes, mode: int = stat.S_IFREG | 0o755) -> None:
        name = posixpath.normpath("/" + name).lstrip("/")
        parent = posixpath.dirname(name)
        if parent and parent not in self._members:
            self.add(parent, b"", stat.S_IFDIR | 0o755)
        if name:
            self._members[name] = (mode, data)

    def copy(self, source: Path, name: str) -> None:
        """Add a file or a whole directory, following links."""
        if source.is_dir():
            self.add(name, b"", stat.S_IFDIR | 0o755)
            for child in sorted(source.iterdir()):
                self.copy(child, f"{name}/{child.name}")
        else:
            permissions = stat.S_IMODE(source.stat().st_mode)
            self.add(name, source.read_bytes(), stat.S_IFREG | permissions)

    def __bytes__(self) -> bytes:
        pieces = []
        members = [*self._members.items(), ("TRAILER!!!", (0, b""))]
        for inode, (name, (mode, data)) in enumerate(members, 1):
            path = os.fsencode(name) + b"\0"
            fields = (inode, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(path), 0)
            header = b"070701" + b"".join(b"%08x" % field for field in fields) + path
            pieces += [header, bytes(-len(header) % 4), data, bytes(-len(data) % 4)]
        return b"".join(pieces)
