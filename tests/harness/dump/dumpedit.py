#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Damage or repackage the pages of dbf.ko from a dump.

usage: dumpedit.py IN OUT [STEP...]

Take the pages of dbf.ko out of the ELF dump IN, which may be gzipped, and write
them to OUT. Each STEP is one argument, and names a method of Dump below with its
arguments, such as "drop wrapped/entries/1". Pages are chosen by OWNER/KIND/INDEX,
where the owner is anchor, texts, callers, a log's name or *, and the rest may be
left out.
"""

import gzip
import mmap
import random
import struct
import sys

import containers

MAGIC = 0xdbf1ec0d
KINDS = {"anchor": 1, "log": 2, "table": 3, "entries": 4, "texts": 5, "callers": 6,
         "witness": 7}
OWNERS = {"anchor": 0, "texts": 1, "callers": 2}
MIB = 1 << 20
DAY = 86400 * 10**9

# From include/uapi/dbf_format.h: the offset and type of each field.
FIELDS = {
    "magic": (0, "I"), "version": (4, "B"), "kind": (5, "B"), "machine": (6, "B"),
    "generation": (7, "B"), "self": (8, "Q"), "load": (16, "I"), "owner": (20, "I"),
    "index": (24, "I"), "layout": (28, "I"),
    "load_time": (32, "Q"), "first_log": (40, "Q"), "texts": (48, "Q"),
    "callers": (56, "Q"), "loads": (84, "I"), "alive_time": (304, "Q"),
    "shortages": (328, "I"), "nr_steps": (336, "I"),
    "witness": (344, "Q"), "uts_address": (352, "Q"), "end_reason": (904, "I"),
    "nr_fields": (620, "I"), "first_field": (624, "I"),
    "next": (32, "Q"), "table": (40, "Q"), "next_table": (48, "Q"),
    "flags": (84, "I"), "nr_areas": (88, "I"), "buf_size": (92, "I"),
    "pages_per_area": (40, "I"), "table_areas": (44, "I"), "nr_rings": (48, "I"),
    "head": (64, "Q"), "origin": (72, "Q"), "floor": (80, "Q"), "base": (88, "Q"),
}
NAME_AT = 96
CELLS_AT = 64


class Page(bytearray):
    order = "<"

    def get(self, field):
        offset, kind = FIELDS.get(field, field)
        return struct.unpack_from(self.order + kind, self, offset)[0]

    def put(self, field, value):
        offset, kind = FIELDS.get(field, field)
        struct.pack_into(self.order + kind, self, offset, value)

    def is_a(self, kind):
        return self.get("kind") == KINDS[kind]

    def links(self):
        kind = self.get("kind")
        if kind == KINDS["table"]:
            rings = self.get("nr_rings") or 1
            counters = self.get("table_areas") * (64 * rings if rings > 1 else 32)
            first = CELLS_AT + counters * (not self.get("index"))
            return ["next"] + [(at, "Q") for at in range(first, len(self), 8)]
        return {KINDS["anchor"]: ["first_log", "texts", "callers", "witness"],
                KINDS["log"]: ["next", "table", "next_table"]}.get(kind, [])

    def age(self, time):
        """Of an anchor."""
        for field in ["load_time", "alive_time"][:self.get("version")]:
            self.put(field, self.get(field) - time)

    def slots(self):
        size = 16 + ((self.get("layout") & 0xfff) + 3) // 4 * 4
        size += 4 * (self.get("layout") >> 31)
        return range(32, len(self) - size + 1, size)


def in_order(pages):
    """The anchor first."""
    return sorted(pages, key=lambda page: (page.get("kind"), page.get("index")))


def segments(content, order):
    if content[4] == 2:
        table, count = struct.unpack_from(order + "32xQ16xH", content)
        layout = order + "I4xQ8xQQ16x"
    else:
        table, count = struct.unpack_from(order + "28xI12xH", content)
        layout = order + "II4xII12x"
    entries = content[table:table + count * struct.calcsize(layout)]
    return [entry[1:] for entry in struct.iter_unpack(layout, entries) if entry[0] == 1]


def read_pages(path):
    with open(path, "rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if content[:2] == b"\x1f\x8b":
        content = gzip.decompress(content)
    ranges = segments(content, ">" if content[5] == 2 else "<")
    # QEMU may give a little-endian POWER guest a big-endian file.
    orders = {struct.pack(order + "I", MAGIC): order for order in "<>"}
    pages = {}
    for offset, address, size in ranges:
        for at in range(offset, offset + size, 4096):
            order = orders.get(content[at:at + 4])
            if order and struct.unpack_from(order + "Q", content, at + 8)[0] == \
                    address + at - offset:
                Page.order = order
                page = Page(content[at:at + (1 << (content[at + 6] & 0x3f))])
                pages[page.get("self")] = page
    for anchor in [page for page in pages.values() if page.is_a("anchor")]:
        link = anchor.get("witness")
        for offset, address, size in ranges:
            if link and address <= link < address + size:
                at = offset + link - address
                pages[link] = Page(content[at:at + 32])
    return pages


class Dump:
    def __init__(self, path):
        self.pages = read_pages(path)
        self.extra = {}
        self.owners = dict(OWNERS)
        for page in self.choose("*/log"):
            name = page[NAME_AT:NAME_AT + 64].split(b"\0")[0].decode()
            self.owners[name] = page.get("owner")
        anchor, = self.choose("anchor")
        self.page_size = len(anchor)
        self.bits = 64 if anchor.get("machine") & 0x80 else 32
        self.container = ("elf",)
        self.flat = False
        self.kernel = self.ranges = None
        self.kdump = {}

    def choose(self, pattern):
        pattern = {"anchor": "*/anchor", "witness": "*/witness"}.get(pattern, pattern)
        owner, kind, index = (pattern.split("/") + [None, None])[:3]
        chosen = [page for page in self.pages.values()
                  if (owner == "*" or page.get("owner") == self.owners[owner])
                  and (kind is None or page.is_a(kind))
                  and (index is None or page.get("index") == int(index))]
        assert chosen, f"no page is {pattern}"
        return chosen

    def unused(self):
        """An address on an anchor's boundary, above all in use."""
        return (max([*self.pages, *self.extra]) // (2 * MIB) + 1) * 2 * MIB

    def moved(self, pages, addresses):
        """Copies of pages, at new addresses and linked to each other."""
        new = dict(zip((page.get("self") for page in pages), addresses))
        copies = {}
        for page in map(Page, pages):
            for field in ["self"] + page.links():
                page.put(field, new.get(page.get(field), page.get(field)))
            copies[page.get("self")] = page
        return copies

    def packed(self, start):
        pages = in_order(self.pages.values())
        return self.moved(pages, range(start, 1 << 62, self.page_size))

    # Damage

    def drop(self, pattern):
        for page in self.choose(pattern):
            del self.pages[page.get("self")]

    def drop_ring(self, log, area, ring):
        for page in self.choose(log + "/entries"):
            if page.get("layout") >> 12 & 0x7ffff == int(ring) << 10 | int(area):
                del self.pages[page.get("self")]

    def only(self, *names):
        """Unregister all other logs, and free the dictionary's spare pages."""
        kept = {self.owners[name] for name in (*OWNERS, *names)}
        self.pages = {at: page for at, page in self.pages.items()
                      if page.get("owner") in kept}
        before, field = self.choose("anchor")[0], "first_log"
        for name in names:
            log, = self.choose(name + "/log")
            before.put(field, log.get("self"))
            before, field = log, "next"
        before.put(field, 0)
        for part in "texts", "callers":
            table, = self.choose(part + "/table")
            for page in self.choose(f"{part}/{part}"):
                if not any(page[32:]):
                    table.put((CELLS_AT + 8 * page.get("index"), "Q"), 0)
                    del self.pages[page.get("self")]

    def zero(self, pattern, start="0", end=None):
        self.overwrite(pattern, start, end, bytes)

    def garble(self, pattern, start="0", end=None):
        self.overwrite(pattern, start, end, random.Random(1).randbytes)

    def overwrite(self, pattern, start, end, make):
        start, end = int(start), int(end or self.page_size)
        for page in self.choose(pattern):
            page[start:end] = make(end - start)

    def set(self, pattern, field, value):
        """The value is a number, or the address of a page, as in "@anchor"."""
        if value[0] == "@":
            number = self.choose(value[1:])[0].get("self")
        else:
            number = int(value, 0)
        for page in self.choose(pattern):
            page.put(field, number)

    def last(self, pattern):
        """Move everything, so that these pages end the dump."""
        chosen = self.choose(pattern)
        pages = sorted(in_order(self.pages.values()), key=lambda page: page in chosen)
        self.pages = self.moved(pages, range(2 * MIB, 1 << 62, self.page_size))

    # Synthetic content, as dbf_format.h describes it

    def fields(self, log):
        """Give records the fields low (16 bits, hex) and kind (byte 2, an enum)."""
        records = [struct.pack("<4B2HI", 3, 0, 0, 16, 0, 2, 0) + b"low\0",
                   struct.pack("<4B2HI", 5, 0, 0, 8, 2, 1, 0)
                   + b"kind\0\x7f\0\0\0top\0"]
        texts, page = self.choose("texts/texts/0")[0], self.choose(log + "/log")[0]
        page.put("nr_fields", len(records))
        for i, record in enumerate(records):
            at = self.page_size - 64 * (i + 1)
            texts.put((at, "I"), len(record))
            texts[at + 4:at + 5 + len(record)] = record + b"\0"
            page.put((FIELDS["first_field"][0] + 4 * i, "I"), at)

    def pids(self, log):
        """Make 4 bytes of each slot's data a pid: 1000 plus the slot's number."""
        page, = self.choose(log + "/log")
        page.put("buf_size", page.get("buf_size") - 4)
        page.put("flags", page.get("flags") | 0x10)
        for page in self.choose(log + "/entries"):
            page.put("layout", page.get("layout") - 4 | 1 << 31)
            for i, at in enumerate(page.slots()):
                page.put((at + page.slots().step - 4, "I"), 1000 + i)

    def incidents(self):
        """An oops on CPU 1 in an interrupt, and then a panic on CPU 0."""
        anchor, = self.choose("anchor")
        for at, reason, cpu, words in ((368, 3, 1, b"bad page"),
                                       (880, 4, 0, b"the end")):
            struct.pack_into(Page.order + "3Q4I16s200s256s", anchor, at,
                             anchor.get("alive_time"), 1, 0x1234, reason, cpu, 77, 2,
                             b"worker", b"poll+0x1a [net]", words)

    # Logs that are not the current ones

    def move(self, start):
        """Put all pages side by side, the anchor first."""
        self.pages = self.packed(int(start, 0))

    def spread(self, high):
        """The same at 2 MiB, but with the entries at another address."""
        pages = in_order(self.pages.values())
        self.pages = self.moved(pages, [
            (int(high, 0) if page.is_a("entries") else 2 * MIB) + i * self.page_size
            for i, page in enumerate(pages)])

    def earlier_boot(self, start=None):
        """Add the same logs, with names in capitals, as loaded a day before."""
        copies = self.packed(int(start, 0) if start else self.unused())
        for page in copies.values():
            page.put("load", 0xea51e5)
            if page.is_a("anchor"):
                page.age(DAY)
            elif page.is_a("log"):
                page[NAME_AT:NAME_AT + 64] = page[NAME_AT:NAME_AT + 64].upper()
            elif page.is_a("entries") and page.get("version") == 1:
                for at in page.slots():
                    time_high = (at + 12, "I")
                    page.put(time_high, max(0, page.get(time_high) - (DAY >> 32)))
        self.extra.update({at: page for at, page in copies.items()
                           if not page.is_a("witness")})

    def other(self, field, value):
        """Set a field in the anchor that earlier_boot has added."""
        for page in self.extra.values():
            if page.is_a("anchor"):
                page.put(field, int(value, 0))

    def page_cache(self):
        """Add scattered copies of another dump's pages, whose instance looks newer."""
        at = self.unused()
        for page in map(Page, in_order(self.pages.values())):
            page.put("load", 0xcac4ed)
            if page.is_a("anchor"):
                page.age(-DAY)
            self.extra[at] = page
            at += 3 * self.page_size

    def resize(self, log, stage):
        """A log of one area, on its way to a generation that has copies in lap 0.

        At the stages "begun" and "switched", its first entry is logged there again.
        """
        old = self.choose(log + "/table") + self.choose(log + "/entries")
        start = self.unused() + self.page_size
        new = self.moved(old, range(start, 1 << 62, self.page_size))
        table, first, *_ = in_order(new.values())
        nr_slots = len(first.slots()) * table.get("pages_per_area")
        for page in new.values():
            page.put("generation", page.get("generation") + 1)
            for at in page.slots() if page is not table else []:
                page.put((at, "I"), page.get((at, "I")) & 0xff)
        logged = stage != "allocated"
        first.put((32, "I"), first.get((32, "I")) | logged << 8)
        for field, value in (("head", nr_slots + logged), ("origin", nr_slots),
                             ("floor", 0), ("base", 0)):
            table.put(field, value)
        page, = self.choose(log + "/log")
        for field in {"allocated": [], "begun": ["next_table"],
                      "switched": ["next_table", "table"]}[stage]:
            page.put(field, table.get("self"))
        self.pages.update(new)

    # The container

    def release(self, name):
        self.kernel = name

    def vmcoreinfo(self, line):
        """After release."""
        self.kernel += "\n" + line

    def ram(self, *ranges):
        """Have these START+SIZE, in MiB, rather than just the pages."""
        self.ranges = [tuple(int(n) * MIB for n in text.split("+")) for text in ranges]

    def pad(self, count):
        """Add so many small pieces of other memory, below the pages."""
        self.extra.update({at * 16: b"pads" for at in range(int(count))})

    def format(self, *container):
        """elf, lime, raw or kcore (which need ram), standalone or xen and perhaps
        its form, or kdump and perhaps a compression's flag."""
        self.container = container

    def part(self, number, count):
        self.kdump["part"] = (int(number), int(count))

    def padded(self):
        self.kdump["padded"] = True

    def flatten(self):
        self.flat = True

    def write(self, out):
        memory = {**self.pages, **self.extra}
        for at in [at for at, page in self.pages.items() if len(page) == 32]:
            block = bytes(at % 4096) + memory.pop(at)
            memory[at - at % 4096] = block.ljust(4096, b"\0")
        kind, *method = self.container
        if kind == "raw":
            containers.raw(out, memory, self.ranges)
        elif kind == "kdump":
            containers.kdump(out, memory, Page.order, self.bits, self.kernel,
                             *map(int, method), **self.kdump)
        elif kind == "lime":
            containers.lime(out, memory, Page.order)
        elif kind == "xen":
            containers.xen(out, memory, *method)
        elif kind == "kcore":
            containers.kcore(out, memory, Page.order, self.ranges)
        elif kind == "standalone":
            containers.standalone(out, memory, *method)
        else:
            containers.elf(out, memory, Page.order, self.bits, self.kernel, self.ranges)


def main(source, target, *steps):
    dump = Dump(source)
    for step in steps:
        name, *arguments = step.split()
        getattr(dump, name)(*arguments)
    with open(target, "wb") as out:
        dump.write(out)
    if dump.flat:
        with open(target, "r+b") as out:
            content = out.read()
            out.seek(0)
            containers.flatten(out, content)
            out.truncate()


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
