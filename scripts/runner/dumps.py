# SPDX-License-Identifier: GPL-2.0
"""Save a stopped guest's memory."""

import struct
from pathlib import Path

from .kernel import Architecture
from .machine import Machine

FORMATS = ("elf", "kdump", "flat", "raw")
FLAT_HEADER_SIZE = 4096
# A PC with this much memory moves all beyond 3 GiB to above 4 GiB.
PC_SPLIT_MIB = 3584


def unflatten(flat: Path, path: Path) -> None:
    """The flattened form is a list of writes, each an offset, a size and data."""
    with open(flat, "rb") as source, open(path, "wb") as target:
        source.seek(FLAT_HEADER_SIZE)
        while (record := struct.unpack(">qq", source.read(16)))[0] >= 0:
            target.seek(record[0])
            target.write(source.read(record[1]))


def save(machine: Machine, kind: str, path: Path, arch: Architecture,
         memory_mib: int) -> None:
    # QEMU makes its dumps read-only, and then cannot replace them.
    path.unlink(missing_ok=True)
    if kind == "raw":
        hole = 1024 if arch.board == "pc" and memory_mib >= PC_SPLIT_MIB else 0
        machine.execute("pmemsave", val=arch.ram_start,
                        size=(memory_mib + hole) << 20, filename=str(path))
    elif kind == "kdump":
        save(machine, "flat", machine.directory / "flat", arch, memory_mib)
        unflatten(machine.directory / "flat", path)
    else:
        machine.execute("dump-guest-memory", paging=False, protocol=f"file:{path}",
                        format="elf" if kind == "elf" else "kdump-zlib")
    path.chmod(0o600)
