#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Damage the half of a reserved region at random, and judge what dbf makes of it.

usage: damage.py DBF FIXTURE SEED COUNT

With exit status 0, all that dbf knows must be as without the damage. With 3, each
entry that it shows must have been logged, and one that is left out must leave a gap.
Prints a line for each trial that breaks this, and then the counts.
"""

import collections
import gzip
import json
import os
import random
import subprocess
import sys

HEAD, PAGE, LINE = 120, 4096, 64
RING_KINDS = (3, 4)  # tables and entries, which only the periodic write-back covers
CERTAIN = ("area", "level", "exception", "cpu", "context", "pid")


class Half:
    def __init__(self, fixture, seed):
        with gzip.open(f"{fixture}/half.gz") as file:
            self.whole = file.read()
        with gzip.open(f"{fixture}/earlier.gz") as file:
            self.earlier = file.read()
        self.random = random.Random(seed)
        lines = range(HEAD, len(self.whole), LINE)
        self.used = [at for at in lines if any(self.whole[at:at + LINE])]
        self.changed = [at for at in lines
                        if self.whole[at:at + LINE] != self.earlier[at:at + LINE]]
        self.by_kind = collections.defaultdict(list)
        for at in self.used:
            self.by_kind[self.kind_at(at)].append(at)

    def kind_at(self, at):
        return self.whole[at - (at - HEAD) % PAGE + 5]

    def line(self):
        """Each kind of page as often as any other, however little there is of it."""
        return self.random.choice(self.random.choice(list(self.by_kind.values())))

    # Each kind of damage gives a list of (offset, new bytes).

    def bit(self, line=None):
        at = (line or self.line()) + self.random.randrange(LINE)
        return [(at, bytes([self.whole[at] ^ 1 << self.random.randrange(8)]))]

    def bits_in_one_line(self):
        line = self.line()
        return [self.bit(line)[0] for _ in range(self.random.randint(2, 4))]

    def decay(self):
        return [self.bit(self.random.choice(self.used))[0]
                for _ in range(self.random.choice([3, 30, 300]))]

    def burst(self):
        size = self.random.choice([1, 2, 8, 40, 500])
        at = self.line() + self.random.randrange(LINE)
        return [(at, self.random.randbytes(size))]

    def blank_line(self):
        return [(self.line(), self.random.choice([b"\0", b"\xff"]) * LINE)]

    def misplaced_line(self):
        source = self.line()
        return [(self.line(), self.whole[source:source + LINE])]

    def stale(self, lines):
        return [(at, self.earlier[at:at + LINE]) for at in lines]

    def lost_line(self):
        return self.stale([self.random.choice(self.changed)])

    def lost_lines(self):
        lines = [at for at in self.changed if self.kind_at(at) in RING_KINDS]
        return self.stale(self.random.sample(lines, self.random.choice([2, 10, 40])))

    def damages(self):
        return [self.bit, self.bit, self.bits_in_one_line, self.decay, self.burst,
                self.blank_line, self.misplaced_line, self.lost_line, self.lost_lines]


def read(dbf, *command):
    result = subprocess.run([dbf, *command, "--from", "half"], capture_output=True,
                            timeout=60)
    return result.returncode, result.stdout, result.stderr.decode(errors="replace")


def show(dbf):
    status, output, messages = read(dbf, "show", "--dmesg", "--format", "json")
    return status, output.decode().splitlines(), messages


def is_entry(record):
    return "log" in record and ("text" in record or "data" in record)


def is_remains_of(shown, true):
    """Equal, but for what dbf marks as missing."""
    text = shown.get("text", "")
    is_unnamed = shown["log"].startswith("unnamed-")
    if true.get("kernel") or true["log"] in ("kernel", "incidents"):
        if is_unnamed:
            return True
    return (all(shown.get(key) == true.get(key) for key in CERTAIN)
            and (shown["log"] == true["log"] or is_unnamed)
            and (shown["time"] == true["time"] or shown["time"].startswith("1970-"))
            and shown.get("symbol") in (true.get("symbol"), None)
            and (shown.get("caller") == true.get("caller")
                 or not int(shown.get("caller") or "0", 16))
            and shown.get("fields") in (true.get("fields"), None)
            and shown.get("data") == true.get("data")
            and (shown.get("text") == true.get("text")
                 or "[lost " in text or "data" in shown and not text))


class Judge:
    def __init__(self, dbf, half):
        self.dbf = dbf
        with open("half", "wb") as file:
            file.write(half.earlier)
        earlier = show(dbf)[1]
        with open("half", "wb") as file:
            file.write(half.whole)
        status, self.lines, messages = show(dbf)
        assert status == 0 and len(self.lines) > 200, messages
        self.saved = read(dbf, "save", "-")[1]
        self.count = sum(is_entry(json.loads(line)) for line in self.lines)
        self.logged = set(self.lines + earlier)
        self.entries = [r for r in map(json.loads, self.logged) if is_entry(r)]

    def verdict(self):
        status, saved, messages = read(self.dbf, "save", "-")
        if status == 0:
            return "harmless" if saved == self.saved else "WRONG with exit 0"
        status, lines, messages = show(self.dbf)
        if status == 0:
            return "reported" if lines == self.lines else "WRONG with exit 0 from show"
        if status != 3:
            return f"WRONG status {status}: {messages}"
        records = [json.loads(line) for line in lines]
        for line, shown in zip(lines, records):
            if line not in self.logged and is_entry(shown) and not any(
                    is_remains_of(shown, true) for true in self.entries):
                return f"WRONG, an invented entry: {line}"
        has_gap = any('"lost":' in line for line in set(lines) - set(self.lines))
        if (sum(map(is_entry, records)) < self.count and not has_gap
                and "whole logs may" not in messages):
            return f"WRONG, entries are missing without a gap: {messages}"
        return "reported"


def main(dbf, fixture, seed, count):
    half = Half(fixture, int(seed))
    judge = Judge(dbf, half)
    counts = collections.Counter()
    file = os.open("half", os.O_WRONLY)
    for trial in range(int(count)):
        damage = half.damages()[trial % len(half.damages())]
        changes = damage()
        for at, data in changes:
            os.pwrite(file, data, at)
        verdict = judge.verdict()
        for at, data in changes:
            os.pwrite(file, half.whole[at:at + len(data)], at)
        if verdict.startswith("WRONG"):
            where = [(half.kind_at(at), *divmod(at - HEAD, PAGE)) for at, _ in changes]
            print(f"{damage.__name__} at (kind, page, offset) {where[:3]}:", verdict)
        counts[verdict[:5] if verdict.startswith("WRONG") else verdict] += 1
    print(", ".join(f"{number} {name}" for name, number in sorted(counts.items())))
    return bool(counts["WRONG"])


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
