#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Damage or repackage a fixture of the built-in s390dbf.

usage: edit.py IN OUT [STEP...]

Change the fixture IN, and write it to OUT. Each STEP names a method of Dump below,
with its arguments. Logs are found only where virtual addresses are physical ones.
"""

import gzip
import struct
import sys

import containers
import dumpedit

PAGE = 4096
RAM = 512 << 20
NAME_AT = 248


class Dump:
    def __init__(self, path):
        with gzip.open(path) as file:
            content = file.read()
        self.pages = {address: bytearray(content[offset:offset + size])
                      for offset, address, size in dumpedit.segments(content, ">")}
        self.container = ("elf",)
        self.kernel = None

    def find(self, text):
        return [at + page.find(text) for at, page in self.pages.items() if text in page]

    def word(self, at):
        return struct.unpack_from(">Q", self.pages[at - at % PAGE], at % PAGE)[0]

    def put(self, at, data):
        self.pages[at - at % PAGE][at % PAGE:at % PAGE + len(data)] = data

    def log(self, name):
        return next(at - NAME_AT for at in self.find(name.encode().ljust(64, b"\0"))
                    if at % 256 == NAME_AT and self.word(at - NAME_AT + 8))

    def logs(self):
        found = [self.log("client_raw")]
        while self.word(found[-1] + 8):
            found.append(self.word(found[-1] + 8))
        return found

    def set(self, name, offset, value):
        self.put(self.log(name) + int(offset), struct.pack(">Q", int(value, 0)))

    def version_2(self):
        for log in self.logs():
            self.put(log + 40, struct.pack(">I", (self.word(log + 40) >> 32) - 2))

    def larger_lock(self):
        for log in self.logs():
            ints = [self.word(log + at) for at in (24, 32, 40)]
            self.put(log + 24, struct.pack(">32x3Q", *ints))

    def drop_entries(self, name, page):
        """Of the first area."""
        links = self.word(self.word(self.log(name) + 48))
        del self.pages[self.word(links + 8 * int(page))]

    def wipe(self, text):
        text = text.encode().decode("unicode_escape").encode()
        for at in self.find(text):
            self.put(at, bytes(len(text)))

    def lengthen(self, name, size):
        """A module's symbol, to the letter x, a blank and as many more."""
        for at in self.find(f"\0{name}\0".encode()):
            self.put(at + 1, b"x " + b"x" * int(size) + b"\0")

    def rename(self, key):
        """In VMCOREINFO."""
        for at in self.find(f"({key})".encode()):
            self.put(at, b"_")

    def add(self, path):
        """The pages of dbf.ko from another dump."""
        self.pages.update(dumpedit.read_pages(path))

    def release(self, name):
        self.kernel = name

    def format(self, *container):
        self.container = container

    def write(self, out):
        kind, *form = self.container
        if kind == "raw":
            containers.raw(out, self.pages, [(0, RAM)])
        elif kind == "kdump":
            containers.kdump(out, self.pages, ">", 64)
        elif kind == "standalone":
            containers.standalone(out, self.pages, *form)
        else:
            containers.elf(out, self.pages, ">", 64, self.kernel,
                           machine=containers.EM_S390)


def main(source, target, *steps):
    dump = Dump(source)
    for step in steps:
        name, *arguments = step.split()
        getattr(dump, name)(*arguments)
    with open(target, "wb") as out:
        dump.write(out)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
