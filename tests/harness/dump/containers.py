# SPDX-License-Identifier: GPL-2.0
"""Write memory, given as {address: bytes}, in each of the dump formats."""

import ctypes
import random
import struct
import subprocess
import zlib

BLOCK = 4096
ZLIB, LZO, SNAPPY, ZSTD = 0x1, 0x2, 0x4, 0x20
EM_S390 = 22
FLAT_END = struct.pack(">qq", -1, -1)


def vmcoreinfo(release):
    return f"OSRELEASE={release}\nPAGESIZE={BLOCK}\n".encode()


def elf(out, memory, order, bits, release=None, ranges=None, machine=0):
    """One segment for each piece of memory, or each of ranges (start, size)."""
    ranges = ranges or [(at, len(memory[at])) for at in sorted(memory)]
    text = vmcoreinfo(release) if release else b""
    text += bytes(-len(text) % 4)
    note = struct.pack(order + "3I12s", 11, len(text), 0, b"VMCOREINFO") + text
    word, header_size, entry_size = ("Q", 64, 56) if bits == 64 else ("I", 52, 32)
    count = len(ranges) + 1

    def segment(kind, offset, address, size):
        if bits == 64:
            return struct.pack(order + "2I6Q", kind, 0, offset, 0, address,
                               size, size, 0)
        return struct.pack(order + "8I", kind, offset, 0, address, size, size, 0, 0)

    out.write(struct.pack(f"{order}4s3B9x2HI3{word}I6H", b"\x7fELF", bits // 32,
                          1 + (order == ">"), 1, 4, machine, 1, 0, header_size, 0, 0,
                          header_size, entry_size, min(count, 0xffff), 0, 0, 0))
    offset = header_size + count * entry_size
    out.write(segment(4, offset, 0, len(note)))
    offset += len(note)
    offsets = {}
    for start, size in ranges:
        out.write(segment(1, offset, start, size))
        offsets[start] = offset
        offset += size
    out.write(note)
    for at, data in memory.items():
        start = at if at in offsets else max(s for s in offsets if s <= at)
        out.seek(offsets[start] + at - start)
        out.write(data)
    out.truncate(offset)


def raw(out, memory, ranges):
    """The ranges (start, size) one after the other, as a sparse file."""
    offset = 0
    for start, size in ranges:
        for at, data in memory.items():
            if start <= at < start + size:
                out.seek(offset + at - start)
                out.write(data)
        offset += size
    out.truncate(offset)


def kcore(out, memory, order, ranges):
    """As /proc/kcore: the RAM, and 1 TiB that has no physical address."""
    start, size = 1 << 40, 1 << 40
    elf(out, memory, order, 64, None, ranges + [(start, size)])
    out.seek(64 + 56 * (1 + len(ranges)) + 24)
    out.write(b"\xff" * 8)


def runs(memory):
    """(start, bytes) for each run of pieces that touch."""
    joined = []
    for at in sorted(memory):
        if joined and joined[-1][0] + len(joined[-1][1]) == at:
            joined[-1][1].extend(memory[at])
        else:
            joined.append((at, bytearray(memory[at])))
    return joined


def lime(out, memory, order):
    for at, data in runs(memory):
        out.write(struct.pack(order + "2I2Q8x", 0x4c694d45, 1, at, at + len(data) - 1))
        out.write(data)


def xen(out, memory, index="pfn"):
    """As xl dump-core: the pages, one without a frame, and their pfn or p2m table."""
    frames = sorted(memory)
    pages = b"".join(bytes(memory[at]) for at in frames) + bytes(BLOCK)
    numbers = [at // BLOCK for at in frames] + [2**64 - 1]
    item = "<Q" if index == "pfn" else "<Q8x"
    table = b"".join(struct.pack(item, number) for number in numbers)
    names = f"\0.shstrtab\0.xen_pages\0.xen_{index}\0".encode()
    table_at = BLOCK + len(pages)
    out.write(struct.pack("<4s3B9x2HI3QI6H", b"\x7fELF", 2, 1, 1, 4, 62, 1, 0, 0, 64, 0,
                          64, 56, 0, 64, 4, 1))
    for section in ((0, 0, 0, 0), (1, table_at + len(table), len(names), 0),
                    (11, BLOCK, len(pages), BLOCK),
                    (22, table_at, len(table), struct.calcsize(item))):
        out.write(struct.pack("<I20x2Q16xQ", *section))
    out.seek(BLOCK)
    out.write(pages + table + names)


def standalone(out, memory, form="plain"):
    """As s390's dump tools write it: plain, extended, compressed or volume."""
    pieces = runs(memory)
    size = -(-(pieces[-1][0] + len(pieces[-1][1])) // 2**20) * 2**20
    extended = form in ("extended", "compressed")
    version = {"extended": 1, "compressed": 2}.get(form, 5)
    header = struct.pack(">Q4I3QI4x2Q3IQB", 0xa8190173618f23fd + extended, version,
                         BLOCK, 4, BLOCK, size, 0, size, size // BLOCK, 0, 0, 2, 0, 2,
                         size, form == "volume")
    out.write(header.ljust(BLOCK, b"\0"))
    for at, data in pieces:
        if extended:
            out.write(struct.pack(">4Q", at, len(data), at == pieces[-1][0],
                                  form == "compressed").ljust(BLOCK, b"\0"))
        else:
            out.seek(BLOCK + at)
        out.write(data)
    if not extended:
        out.seek(BLOCK + size)
    out.write(b"DUMP_END" + bytes(8))


def lzo(page):
    packed, size = ctypes.create_string_buffer(2 * BLOCK), ctypes.c_size_t()
    ctypes.CDLL("liblzo2.so.2").lzo1x_1_compress(
        bytes(page), ctypes.c_size_t(len(page)), packed, ctypes.byref(size),
        ctypes.create_string_buffer(1 << 17))
    return packed.raw[:size.value]


def snappy(page):
    """One literal, and then its last byte repeated in place of the final zeros."""
    literal = page[:len(page.rstrip(b"\0")) + 1]
    data = b"\x80\x20\xf4" + struct.pack("<H", len(literal) - 1) + literal
    for at in range(len(literal), BLOCK, 64):
        data += struct.pack("<BH", min(64, BLOCK - at) - 1 << 2 | 2, 1)
    return data


def compress(page, method):
    """Returns the data and its flag. Unknown methods get zlib's data."""
    if method == SNAPPY:
        data = snappy(page)
    elif method == LZO:
        data = lzo(page)
    elif method == ZSTD:
        data = subprocess.check_output(["zstd", "-qc"], input=bytes(page))
    else:
        data = zlib.compress(page, 1)
    return (data, method) if len(data) < BLOCK else (page, 0)


def kdump(out, memory, order, bits, release=None, method=ZLIB, part=None,
          padded=False):
    """A part is (N, COUNT), from 1. 32-bit ARM has a padded second header."""
    frames = {(at + skip) // BLOCK: data[skip:skip + BLOCK]
              for at, data in memory.items() for skip in range(0, len(data), BLOCK)}
    end = max(frames) + 1
    bitmap = bytearray(-(-end // (8 * BLOCK)) * BLOCK)
    for frame in frames:
        bitmap[frame // 8] |= 1 << frame % 8

    header = struct.pack(order + "8si", b"KDUMP   ", 6)
    header = header.ljust(424 if bits == 64 else 412, b"\0")
    header += struct.pack(order + "5I", method, BLOCK, 1, 2 * len(bitmap) // BLOCK, end)
    text = vmcoreinfo(release) if release else b""
    first, last = 0, 0
    if part:
        cuts = [0, *(sorted(frames)[len(frames) * i // part[1]]
                     for i in range(1, part[1])), end]
        first, last = cuts[part[0] - 1:part[0] + 1]
        frames = {n: data for n, data in frames.items() if first <= n < last}
    layout = ("12xI16xQQ32x3Q" if bits == 64 else
              "8xI12xQI36x3Q" if padded else "8xI8xQI24x3Q")
    second = struct.pack(order + layout, bool(part), BLOCK + 128, len(text), first,
                         last, end).ljust(128, b"\0") + text
    out.write(header.ljust(BLOCK, b"\0") + second.ljust(BLOCK, b"\0") + 2 * bitmap)

    packed = [compress(frames[frame], method) for frame in sorted(frames)]
    offset = out.tell() + 24 * len(packed)
    for data, flag in packed:
        out.write(struct.pack(order + "QIIQ", offset, len(data), flag, 0))
        offset += len(data)
    out.write(b"".join(data for data, _ in packed))


def flatten(out, content):
    """Out of order, and with a start that is written twice, as makedumpfile does."""
    step = 1000
    records = [(at, content[at:at + step]) for at in range(0, len(content), step)]
    records = [record for record in records if any(record[1])] + records[-1:]
    middle = records[1:len(records) // 2]
    random.Random(1).shuffle(middle)
    records[1:len(records) // 2] = middle
    out.write(struct.pack(">16sqq", b"makedumpfile", 1, 1).ljust(BLOCK, b"\0"))
    for at, data in [(0, b"stale" * 20)] + records:
        out.write(struct.pack(">qq", at, len(data)) + data)
    out.write(FLAT_END)
