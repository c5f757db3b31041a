# SPDX-License-Identifier: GPL-2.0
"""Turn the names of suites and files into commands that print TAP."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
TOP = TESTS.parent
SLOW_SUITE = "slow"
GUEST_SUITE = "guest"
TEST_KERNEL = "test"
STOCK_KERNEL = "6.12"


class UsageError(Exception):
    pass


@dataclass
class Job:
    name: str
    command: list
    timeout: int
    environment: dict = field(default_factory=dict)


def suites():
    return sorted({path.parent.name for path in TESTS.glob("*/test_*.sh")})


def is_slow(path):
    return path.parent.name == SLOW_SUITE or "\n# slow: " in path.read_text()


def find_files(names, slow):
    """The test files that names of suites or files stand for."""
    if not names:
        return [f for f in find_files(suites(), slow) if slow or not is_slow(f)]
    files = []
    for name in names:
        path = TESTS / name if name in suites() else Path(name).resolve()
        found = [path] if path.is_file() else sorted(path.glob("test_*.sh"))
        if not found:
            raise UsageError(f"{name}: no such test file or suite "
                             f"(the suites: {' '.join(suites())})")
        files += found
    return files


def has_test(path, pattern):
    """Whether running the file is of use, if only some tests are wanted."""
    names = re.findall(r"^(test_\w+) *\(\)", path.read_text(), re.M)
    return not pattern or any(re.search(pattern, name) for name in names)


def declared(path, key):
    """The words of a file's "# KEY: ..." lines."""
    lines = re.findall(rf"^# {key}: (.*)$", path.read_text(errors="replace"), re.M)
    return shlex.split(" ".join(lines))


def kernels_for(path, chosen):
    """A file's "# kernels:" line names its usual kernels, or one kind.

    "test" and "stock" are needs: such a file runs on nothing else. A line
    "# slow kernels:" names the only others that are worth its time under --slow.
    """
    usual, more = declared(path, "kernels"), declared(path, "slow kernels")
    if more and (os.environ.get("SLOW") or TEST_KERNEL in chosen):
        return [k for k in usual + more if k in chosen or not chosen]
    if usual == ["stock"]:
        return [k for k in chosen if k != TEST_KERNEL] if chosen else [STOCK_KERNEL]
    if usual == [TEST_KERNEL]:
        return [k for k in chosen if k == TEST_KERNEL] if chosen else usual
    # Only the test kernel has gcov.
    default = TEST_KERNEL if os.environ.get("GUEST_COVERAGE") else STOCK_KERNEL
    return chosen or usual or [default]


def samples_loaded_by(path):
    modules = re.findall(r"\bload_module (\w+)", path.read_text())
    return [kbuild.parent for kbuild in sorted(TOP.glob("samples/*/Kbuild"))
            if any(f" {module}.o" in kbuild.read_text() for module in modules)]


def guest_command(path, kernel, timeout):
    command = [TOP / "scripts/guest", "--kernel", kernel, "--timeout", str(timeout),
               "--file", f"{TESTS}/harness/lib.sh:/dbf/tests/harness/lib.sh",
               "--file", f"{path.parent}:/dbf/tests/guest",
               "--env", "TOP=/dbf", "--env", "DBF=/bin/dbf"]
    for name in ("ONLY", "SLOW"):
        command += ["--env", f"{name}={os.environ.get(name, '')}"]
    if (path.parent / "modules/Kbuild").exists():
        command += ["--modules", path.parent / "modules"]
    for source in sorted(path.parent.glob("programs/*.c")):
        command += ["--program", source]
    for sample in samples_loaded_by(path):
        command += ["--modules", sample]
    return command + declared(path, "guest") + [
        "--command", f"sh /dbf/tests/guest/{path.name}"]


def jobs_for(path, chosen):
    """A guest test, or a host test that names kernels, is one job a kernel."""
    name = f"{path.parent.name}/{path.stem.removeprefix('test_')}"
    usual = 3600 if path.parent.name == SLOW_SUITE else 900
    timeout = int((declared(path, "timeout") or [usual])[0])
    if path.parent.name == GUEST_SUITE:
        # The guest's own limit comes first, since it can say more; the rest
        # is for fetching and building.
        return [Job(f"{name} [{k}]", guest_command(path, k, timeout), timeout + 3600)
                for k in kernels_for(path, chosen)]
    if declared(path, "kernels"):
        return [Job(f"{name} [{k}]", ["sh", path], timeout, {"KERNEL": k})
                for k in kernels_for(path, chosen)]
    return [Job(name, ["sh", path], timeout)]
