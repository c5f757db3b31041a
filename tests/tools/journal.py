#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Print entries in the journal's native protocol as JSON, as strictly as journald."""
import json
import re
import sys

data = open(sys.argv[1], "rb").read()
entry = {}
while data:
    line, data = data.split(b"\n", 1)
    if not line:
        print(json.dumps(entry))
        entry = {}
        continue
    name, equals, value = line.partition(b"=")
    if not equals:
        size = int.from_bytes(data[:8], "little")
        value, data = data[8:8 + size], data[9 + size:]
    assert re.fullmatch(rb"[A-Z][A-Z0-9_]{0,63}", name), name
    assert name.decode() not in entry, name
    entry[name.decode()] = value.decode("latin-1")
