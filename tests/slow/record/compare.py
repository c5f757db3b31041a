#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Whether each site said the same in dmesg, with the flags "pfl", and in dbf's logs.

usage: compare.py DMESG JSON

Prints the number of messages, or the differences. The two come from different boots,
so addresses differ, and so does how often a driver polls.
"""

import json
import re
import sys
from collections import defaultdict


def plain(text):
    address = r"\(_*ptrval_*\)|(0x)?[0-9a-f]{7,}|(..:){5}.."
    return re.sub(address, "ADDRESS", text).strip()


def is_same(printed, recorded):
    """Dynamic debug puts the driver's name before the device's, and more."""
    unnamed = re.sub(r" (\S+|\(unnamed net_device\)) \(uninitialized\):", ":", printed)
    forms = printed, unnamed, printed.replace(" (uninitialized):", ":")
    return any(text == recorded or text.endswith(" " + recorded) for text in forms)


printed, recorded = defaultdict(set), defaultdict(set)
unnamed_sites, count = set(), 0
for line in open(sys.argv[1], errors="replace"):
    if match := re.match(r"<7>\[[^]]*\] (\w+:\d+): (.*)", line):
        printed[match[1]].add(plain(match[2]))
    # Dynamic debug names no site for an interface without a parent.
    elif match := re.match(r"<7>\[[^]]*\] (.*)", line):
        unnamed_sites.add(plain(match[1]))
for entry in map(json.loads, open(sys.argv[2])):
    if match := re.match(r"\w+:\d+", entry.get("symbol") or ""):
        recorded[match[0]].add(plain(entry["text"].partition("\n")[0]))
        count += 1

differences = []
for site in sorted({*printed, *recorded}):
    differences += [f"only printed: {site}: {text}" for text in printed[site]
                    if not any(is_same(text, other) for other in recorded[site])]
    differences += [f"only recorded: {site}: {text}" for text in recorded[site]
                    if not any(is_same(other, text)
                               for other in printed[site] or unnamed_sites)]
print("\n".join(differences) or count)
sys.exit(bool(differences))
