# SPDX-License-Identifier: GPL-2.0
"""One run, from the command line to the exit status."""

import os
import re
import signal
import sys
import tarfile
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from . import COVERAGE, Failure, Hang, dumps, splats
from .kernel import Kernel
from .machine import STOPPED, Machine
from .options import parse
from .payload import Payload
from .snapshot import BOOT_SECONDS, waiting_guest

EXIT_HANG = 124
EXIT_FAILURE = 125
HUNG = "hung"


def relay(machine: Machine, options: Namespace, done: dict[str, int]) -> str:
    """Pass the script's output on until init gives a verdict, or cannot."""
    deadline = time.monotonic() + options.timeout
    resets = machine.console().count(splats.RESET)
    while True:
        verdict = machine.poll()
        if options.boots > 1 and machine.console().count(splats.RESET) > resets:
            machine.execute("stop")
            verdict = STOPPED
        for name, stream in (("stdout", sys.stdout), ("stderr", sys.stderr)):
            with open(machine.directory / name, "rb") as file:
                file.seek(done[name])
                done[name] += stream.buffer.write(file.read())
            stream.flush()
        if verdict or time.monotonic() > deadline:
            return verdict or HUNG


def run_script(machine: Machine, payload: Payload, options: Namespace) -> str:
    done = {"stdout": 0, "stderr": 0}
    for boot in range(1, options.boots + 1):
        if boot > 1:
            machine.reboot(BOOT_SECONDS)
        machine.send(payload.for_boot(boot))
        verdict = relay(machine, options, done)
        if verdict != STOPPED:
            break
    if verdict not in (STOPPED, HUNG):
        # The console may lag, when a thread prints it.
        deadline = time.monotonic() + 30
        while splats.END not in machine.console() and time.monotonic() < deadline:
            time.sleep(0.02)
    machine.execute("stop")
    return verdict


def unpack_saved_files(archives: Path, directory: Path) -> None:
    """Plain files and directories only, and none outside the directory."""
    directory.mkdir(parents=True, exist_ok=True)
    if not archives.stat().st_size:
        return
    with tarfile.open(archives, "r:", ignore_zeros=True) as tar:
        for member in tar:
            path = directory / member.name
            if not path.resolve().is_relative_to(directory.resolve()):
                raise Failure(f"the guest saved {member.name}, outside {directory}")
            if member.isdir():
                path.mkdir(parents=True, exist_ok=True)
            elif member.isfile() and (file := tar.extractfile(member)):
                path.write_bytes(file.read())


def judge(verdict: str, console: str, options: Namespace) -> int:
    tail = "\n".join(console.splitlines()[-30:])
    found = splats.unasked(console, options.allow + [splats.PANIC] * options.panic)
    if found:
        where = f" in {found[0].scope}" if found[0].scope else ""
        others = [f"also, in {s.scope or 'the script'}: {s.lines[0]}"
                  for s in found[1:10]]
        raise Failure("\n".join([f"the kernel complained{where}:", *found[0].lines,
                                 *others]))
    if verdict == HUNG:
        raise Hang(f"no end after {options.timeout} s (see --timeout); "
                   f"the console ends:\n{tail}")
    if verdict == STOPPED:
        if options.panic and splats.PANIC in console:
            return 0
        raise Failure(f"the guest stopped before the script ended:\n{tail}")
    word, _, rest = verdict.partition(" ")
    if word != "exit":
        raise Failure(f"{rest}; the console ends:\n{tail}")
    if options.panic and rest == "0":
        raise Failure("the script ended without the panic that --panic expects")
    return int(rest)


def run(options: Namespace, directory: Path) -> int:
    kernel = Kernel(options.kernel)
    payload = Payload(options, kernel)
    with waiting_guest(options, kernel, directory) as (machine, boot_console):
        verdict = run_script(machine, payload, options)
        console = boot_console + machine.console()
        if options.console:
            options.console.write_text(console)
        for kind, path in options.dump:
            dumps.save(machine, kind, path, kernel.arch, options.memory)
    if options.out:
        unpack_saved_files(directory / "files", options.out)
    if COVERAGE:
        unpack_saved_files(directory / "files", Path(COVERAGE) / directory.name)
    return judge(verdict, console, options)


def main() -> int:
    options = parse()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="dbf-guest.") as directory:
            return run(options, Path(directory))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (Failure, OSError, tarfile.TarError, re.error) as error:
        print(f"guest: {error}", file=sys.stderr)
        return EXIT_HANG if isinstance(error, Hang) else EXIT_FAILURE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
