#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Make a small fixture from the memory of an s390x guest.

usage: shrink.py DBF RAW KALLSYMS OUT

Make the ELF dump OUT from the raw memory of an s390x guest, with only the pages
and symbols without which DBF would print something else.
"""

import re
import struct
import subprocess
import sys

import containers

PAGE = 4096
HEADERS = 1 << 20
VARIABLES = {"modules", "tod_clock_base", "debug_area_first", "debug_active",
             "debug_stoppable"}


def answers(dbf, path):
    for command in (["show", "--dmesg"], ["list"], ["status"]):
        run = subprocess.run([dbf, *command, "--format=json", "--from", path],
                             capture_output=True, text=True)
        yield run.returncode, run.stdout, run.stderr


def vmcoreinfo(memory):
    at = struct.unpack_from(">Q", memory, 0xe0c)[0] + 24
    return dict(line.split("=") for line in memory[at:at + PAGE].split(b"\0")[0]
                .decode().split())


def keep_symbols(memory, listed, wanted):
    """Rewrite kallsyms in place. A function's size comes from the next symbol."""
    info = vmcoreinfo(memory)
    shift = 0
    if "KERNELOFFPHYS" in info:
        shift = int(info["KERNELOFFPHYS"], 16) - int(info["KERNELOFFSET"], 16)
    names, offsets, count = (int(info[f"SYMBOL(kallsyms_{name})"], 16) + shift
                             for name in ("names", "offsets", "num_syms"))
    relative = "SYMBOL(kallsyms_relative_base)" not in info
    at, kept_names, kept_offsets, open_address = names, b"", [], None
    for i in range(struct.unpack_from(">I", memory, count)[0]):
        size = 1 + memory[at]
        if size > 128:
            size = 2 + (memory[at] & 0x7f | memory[at + 1] << 7)
        address, _, name = listed[i].split()[:3]
        if name in wanted or open_address:
            offset = struct.unpack_from(">i", memory, offsets + 4 * i)[0]
            kept_offsets.append(offset + relative * 4 * (i - len(kept_offsets)))
            kept_names += memory[at:at + size]
            keep = name in wanted or address == open_address
            open_address = address if keep else None
        at += size
    memory[names:at] = kept_names.ljust(at - names, b"\0")
    memory[offsets:offsets + 4 * i] = struct.pack(
        f">{len(kept_offsets)}i", *kept_offsets).ljust(4 * i, b"\0")
    struct.pack_into(">I", memory, count, len(kept_offsets))


def write_headers(file, ranges):
    file.seek(0)
    file.write(struct.pack(">4s3B9x2HI3QI6H", b"\x7fELF", 2, 2, 1, 4,
                           containers.EM_S390, 1, 0, 64, 0, 0, 64, 56,
                           len(ranges) + 1, 0, 0, 0))
    for start, size in ranges:
        file.write(struct.pack(">2I6Q", 1, 0, HEADERS + start, 0, start, size, size, 0))
    # This marks /proc/kcore, so that a try that fails does not end in a scan.
    file.write(struct.pack(">2I6Q", 1, 0, HEADERS, 0, 2**64 - 1, 0, 0, 0))
    file.flush()


def main(dbf, raw, kallsyms, out):
    with open(raw, "rb") as file:
        memory = bytearray(file.read())
    with open(kallsyms) as file:
        listed = file.readlines()
    with open(out, "wb") as file:
        def fill():
            file.seek(HEADERS)
            file.write(memory)

        def is_enough(ranges):
            write_headers(file, ranges)
            return all(a == b for a, b in zip(answers(dbf, out), right))

        kept, untried = [], [(0, len(memory))]
        fill()
        write_headers(file, untried)
        right = list(answers(dbf, out))
        keep_symbols(memory, listed,
                     VARIABLES | set(re.findall(r"([\w.]+)\+0x", right[0][1])))
        fill()
        assert right[0][0] == 0 and is_enough(untried)
        while untried:
            start, size = untried.pop()
            if is_enough(kept + untried):
                continue
            if size == PAGE:
                kept.append((start, size))
            else:
                untried += [(start, size // 2), (start + size // 2, size // 2)]
    with open(out, "wb") as file:
        containers.elf(file, {at: memory[at:at + PAGE] for at, _ in kept}, ">", 64,
                       machine=containers.EM_S390)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
