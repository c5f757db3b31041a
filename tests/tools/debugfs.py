#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Make a synthetic dbf/ of debugfs, as include/uapi/dbf_stream.h specifies it.

    debugfs.py DIR <<END
    log("net"); say("link up"); done()
    END

Standard input is Python, which calls the functions below. Each entry comes a
second after the last, unless it gives its own monotonic time `at`. Records are
appended to a log that exists, so a follower sees them as a further pass.
"""
import os
import re
import struct
import sys

SECOND = 10**9
BOOT = 1700000000 * SECOND
RAW, MESSAGE, GAP, END, FIELD = range(1, 6)
TYPES = "? unsigned signed hex bool enum flags text bytes case end".split()
CONTEXTS = ["task", "softirq", "hardirq", "nmi"]

with open(os.path.dirname(__file__) + "/../../include/uapi/dbf_format.h") as header:
    VERSION = int(re.search(r"define DBF_FORMAT_VERSION (\d+)", header.read())[1])

root = sys.argv[1]
now = 0
wall_offset = BOOT
printk_offset = 0
records = None
view_dir = None
pending = b""
ends = {}  # the next slot of each area of the log


def write_keys(path, keys, tail=""):
    with open(path + ".new", "w") as out:
        out.writelines(f"{key} {value}\n" for key, value in keys.items())
        out.write(tail)
    os.rename(path + ".new", path)


def status(**keys):
    os.makedirs(f"{root}/dbf", exist_ok=True)
    write_keys(f"{root}/dbf/.status", dict(
        version=VERSION, root="s390dbf", release="6.12.0", arch="x86_64", host="box",
        taint=0, word_size=8, load_time=BOOT, boot_offset=wall_offset,
        alive_time=wall_offset + 1000 * SECOND, alive_monotonic=1000 * SECOND,
        shortages=0, clock=0, active=1, stoppable=1, stop_reason=0,
        stop_time=0) | keys)


def resume(name):
    global records, view_dir
    done()
    records = f"{root}/dbf/{name}" + ("" if name[0] == "." else "/records")
    view_dir = f"{root}/s390dbf/{name}"
    ends.clear()
    old = open(records, "rb").read() if os.path.exists(records) else b""
    at = 0
    while at < len(old):
        size, kind, _, area, first, slots = struct.unpack_from("=IBBHQQ", old, at)
        if kind <= GAP:
            ends[area] = first + slots
        at += size


def log(name, views=("sprintf sprintf",), **keys):
    resume(name)
    os.makedirs(view_dir)
    os.makedirs(f"{root}/dbf/{name}")
    for switch in "active", "keep_first", "per_cpu":
        open(f"{root}/dbf/{name}/{switch}", "w").close()
    with open(records, "wb") as out:
        out.write(struct.pack("=IB51x", 56, END))
    write_keys(f"{root}/dbf/{name}/stats", dict(
        name=name, id=name, closed=0, level=3, pages=1, areas=4, rings=1,
        buf_size=16, flags=0, kept_area=-1) | keys,
        "".join(f"view {view}\n" for view in views))


def record(kind, data=b"", symbol=b"", tail=b"", flags=0, area=0, slots=1,
           time=0, cpu=0, level=3, context=0):
    global pending
    body = data + symbol
    body += bytes(-len(body) % 8) + tail
    caller = 0xffffffffc0001000 + len(symbol) if symbol else 0
    first = ends.get(area, 0)
    if kind <= GAP:
        ends[area] = first + slots
    pending += struct.pack("=IBBHQQQQIHHBBHI", 56 + len(body), kind, flags,
                           area, first, slots, time, caller, len(data),
                           len(symbol), cpu, level, context, 0, 0) + body


def done(closed=False):
    """End the pass."""
    global pending
    if pending:
        record(END, flags=4 if closed else 0)
        with open(records, "ab") as out:
            out.write(pending)
    pending = b""


def entry(kind, data, at=None, by="probe+0x10 [drv]", context="task", pid=None,
          exception=False, **header):
    global now
    now = now + SECOND if at is None else round(at * SECOND)
    tail = struct.pack("=QqII", now, now + printk_offset, pid or 0, 0)
    record(kind, data, by.encode(), tail, time=now + wall_offset,
           flags=8 | exception | (0 if pid is None else 16),
           context=CONTEXTS.index(context), **header)


def say(text, end="\n", **how):
    entry(MESSAGE, (text + end).encode(), **how)


def raw(data, size=16, **how):
    entry(RAW, data.ljust(size, b"\0"), **how)


def incident(number, kind, words, *logs, **how):
    """Then resume() a log before saying more."""
    resume(".incidents")
    say("\n".join([f"{number} {kind}", words, *logs]), **how)


def view(name, text, area=0):
    """What a driver's view prints for a slot of the last entry."""
    seconds, rest = divmod(now + wall_offset, SECOND)
    with open(f"{view_dir}/{name}", "a") as out:
        print(f"{area:02} {seconds:011}:{rest // 1000:06} 3 - 0000",
              f"ffffffffc0001010  {text}", file=out)


def gap(slots, area=0, overwritten=True):
    record(GAP, slots=slots, area=area, flags=0x20 if overwritten else 0)


def field(kind, name="", offset=0, size=1, shift=0, bits=None, big=False,
          value=0, names={}):
    if bits is None:
        bits = 0 if kind in ("text", "bytes") else 8 * size
    pairs = b"".join(struct.pack("<I", number) + text.encode() + b"\0"
                     for number, text in names.items())
    record(FIELD, struct.pack("<BBBBHHI", TYPES.index(kind), big, shift, bits,
                              offset, size, value) + name.encode() + b"\0" + pairs)


def step(wall=0, printk=0):
    """Move the other clocks by so many seconds."""
    global wall_offset, printk_offset
    wall_offset += wall * SECOND
    printk_offset += printk * SECOND


if not os.path.exists(f"{root}/dbf/.status"):
    status()
exec(sys.stdin.read())
done()
