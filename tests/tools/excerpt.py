# SPDX-License-Identifier: GPL-2.0
"""Write the lines of an excerpt, or damage one in many ways and judge dbf by it.

  excerpt.py seal ID <TEXTS       each line with its number and check
  excerpt.py harmless DBF FILE N  N times what must not change the output
  excerpt.py harmful DBF FILE N   N times what may, but never in silence
"""

import json
import random
import subprocess
import sys
import textwrap
import zlib


def seal(excerpt_id):
    for number, text in enumerate(sys.stdin.read().splitlines(), 1):
        line = f"~{excerpt_id}.{number} {text} ~"
        print(f"dbf: {line}{zlib.crc32(line.encode()) & 0xffffff:06x}")


def keep(rng, lines):
    return lines


def fold(rng, lines):
    width = rng.randrange(72, 200)
    return [line[at:at + width] for line in lines for at in range(0, len(line), width)]


def wrap(rng, lines):
    width, quote = rng.randrange(72, 200), rng.choice(["", "> ", ">> ", "    "])
    return [quote + part for line in lines for part in
            textwrap.wrap(line, width, break_on_hyphens=False)]


def shuffle(rng, lines):
    return rng.sample(lines, len(lines))


def double(rng, lines):
    return [copy for line in lines for copy in [line] * rng.randrange(1, 4)]


def run_together(rng, lines):
    return [rng.choice(["", " "]).join(lines)]


def interleave(rng, lines):
    return [part for line in lines for part in
            [line, "[ 9.000000] usb 1-1: new device"][:rng.randrange(1, 3)]]


def flip(rng, line):
    at = rng.randrange(len(line))
    return [line[:at] + chr(ord(line[at]) ^ 1 << rng.randrange(8)) + line[at + 1:]]


def cut(rng, line):
    return [line[:rng.randrange(len(line))] + rng.choice(["", ">"])]


def behead(rng, line):
    return [line[rng.randrange(len(line)):]]


def drop(rng, line):
    return []


def drop_characters(rng, line):
    at = rng.randrange(len(line))
    return [line[:at] + line[at + rng.randrange(1, 17):]]


def mix(rng, line):
    at = rng.randrange(len(line))
    other = rng.choice(["login: ", "usb 1-1: new device\n", " ", "0", "\0", line])
    return [line[:at] + other + line[at:]]


def harm(rng, lines):
    lines = list(lines)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at = rng.randrange(len(lines))
        kind = rng.choice([flip, flip, cut, behead, drop, drop_characters, mix])
        lines[at:at + 1] = filter(None, kind(rng, lines[at]))
    if rng.random() < 0.05:
        del lines[rng.randrange(len(lines)):]
    return lines


def show(dbf, lines):
    result = subprocess.run([dbf, "show", "--format", "json", "--from", "-"],
                            input="\n".join(lines + [""]).encode("latin-1"),
                            capture_output=True, check=False)
    return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]


def is_true(record, truth):
    """An entry may lack its end if it says so, and a pid of 0."""
    key = "text" if "text" in record else "data"
    head = {**record, key: "", "cut": None, "pid": record.get("pid", 0)}
    return any(
        head == {**entry, key: "", "cut": None, "pid": entry.get("pid", 0)} and
        (entry[key] == record[key] or
         record.get("cut") and entry[key].startswith(record[key].removesuffix("[cut]")))
        for entry in truth)


def judge(mode, dbf, path, count):
    with open(path, encoding="latin-1") as file:
        lines = [line for line in file.read().split("\n") if "dbf: ~" in line]
    status, truth = show(dbf, lines)
    assert status == 0 and len(truth) > 5
    noticed = 0
    for seed in range(int(count)):
        rng = random.Random(seed)
        changed = harm(rng, lines) if mode == "harmful" else lines
        if mode == "harmless" or rng.random() < 0.3:
            changed = rng.choice([keep, shuffle, double, interleave])(rng, changed)
            changed = rng.choice([keep, fold, wrap, run_together])(rng, changed)
        status, records = show(dbf, changed)
        noticed += status != 0
        invented = [record for record in records if "log" in record and
                    "lost" not in record and not is_true(record, truth)]
        if invented or (status == 0 and records != truth) or status not in (
                (0, 1, 3) if mode == "harmful" else (0,)):
            print(*changed, sep="\n", file=sys.stderr)
            sys.exit(f"seed {seed}: status {status}, invented {invented}")
    print(noticed)


if sys.argv[1] == "seal":
    seal(sys.argv[2])
else:
    judge(*sys.argv[1:])
