# SPDX-License-Identifier: GPL-2.0
"""Find the kernel's complaints in its console output."""

import re
from dataclasses import dataclass

# One fault has several headlines, and each architecture has its own.
OOPS = (r"BUG: ([Kk]ernel NULL pointer|[Uu]nable to handle)|kernel BUG at|Oops"
        r"|Unable to handle kernel|Internal error:|general protection fault"
        r"|invalid opcode:|divide error:|KASAN: (null-ptr|maybe|probably)")
PANIC = r"Kernel panic - not syncing"
# What WARN() prints. Newer kernels name the place first, and then the CPU.
WARNING = r"^WARNING: (CPU:|.*\bCPU#\d+:)"
KINDS = {"oops": f"^({OOPS})", "warning": WARNING}
HEADLINE = re.compile(
    rf"{OOPS}|{PANIC}|(watchdog: )?BUG[: ]|WARNING:|UBSAN:|kmemleak: \d+ new"
    r"|(rcu: )?INFO: (task .* blocked|rcu_\w+ (self-)?detected|trying to register)")
STAMP = re.compile(r"\[ *\d+\.\d+\] ?")
MARKER = "guest-runner: "
END = f"{MARKER}end"
RESET = f"{MARKER}reset"
CONTEXT_LINES = 35


@dataclass
class Splat:
    scope: str
    lines: list[str]


def compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(KINDS.get(pattern, pattern))


def unasked(console: str, allowed: list[str]) -> list[Splat]:
    """The reports that neither the command line nor the guest has allowed."""
    lines = [STAMP.sub("", line, 1) for line in console.replace("\r", "").split("\n")]
    found, scope, in_scope = [], "", []
    for number, line in enumerate(lines):
        if line.startswith(MARKER):
            verb, _, argument = line.removeprefix(MARKER).partition(" ")
            if verb == "allow":
                in_scope.append(argument)
            elif verb == "scope":
                scope, in_scope = argument, []
        elif HEADLINE.match(line):
            if not any(compile_pattern(p).search(line) for p in allowed + in_scope):
                found.append(Splat(scope, lines[number:number + CONTEXT_LINES]))
    return found
