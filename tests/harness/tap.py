# SPDX-License-Identifier: GPL-2.0
"""Judge a TAP stream. Only a whole, planned stream can pass."""

import re
from dataclasses import dataclass, field

PLAN = re.compile(r"1\.\.(\d+)\s*(?:#\s*SKIP\S*\s*(.*))?$", re.I)
RESULT = re.compile(r"(not )?ok\b\s*\d*\s*(?:- )?(.*?)(?:\s*# SKIP\b\s*(.*))?$", re.I)


@dataclass
class Case:
    verdict: str  # passed, failed or skipped
    name: str
    detail: list = field(default_factory=list)


def parse(text, status):
    """The cases in a program's output, plus a failure if it broke off."""
    cases, stray, planned = [], [], None
    for line in text.split("\n"):
        if match := RESULT.match(line):
            failed, name, reason = match.groups()
            if failed:
                cases.append(Case("failed", name))
            elif reason is not None:
                cases.append(Case("skipped", f"{name} ({reason})"))
            else:
                cases.append(Case("passed", name))
        elif match := PLAN.match(line):
            planned = int(match[1])
            if planned == 0 and match[2] is not None:
                cases.append(Case("skipped", f"all ({match[2]})"))
                planned = 1
        elif line.startswith("#") and cases:
            cases[-1].detail.append(line[1:].removeprefix(" "))
        elif line:
            stray.append(line)

    if problem := _problem(cases, planned, status):
        cases.append(Case("failed", problem, stray[-80:]))
    return cases


def _problem(cases, planned, status):
    if planned is None:
        return f"printed no plan (exit status {status})"
    if planned != len(cases):
        return f"ran {len(cases)} of {planned} tests (exit status {status})"
    explained = status == 1 and any(case.verdict == "failed" for case in cases)
    if status != 0 and not explained:
        return f"ended with exit status {status}"
    return None
