# SPDX-License-Identifier: GPL-2.0
"""Get to a guest that waits for work, as cheaply as this host allows."""

import fcntl
import hashlib
import os
import platform
import shlex
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from . import CACHE, Failure, payload
from .kernel import Kernel
from .machine import Machine, describe

SNAPSHOTS = CACHE / "snapshots"
KEEP = 60  # of about 100 MB each
BOOT_SECONDS = 600
KVM_PROBE_SECONDS = 8


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def kvm_works(kernel: Kernel, initramfs: bytes) -> bool:
    """/dev/kvm may open and still kill every guest, so only a boot proves it."""
    if kernel.arch.machine != platform.machine():
        return False
    if not os.access("/dev/kvm", os.R_OK | os.W_OK):
        return False
    verdict = CACHE / "kvm"
    host = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    with locked(verdict):
        if not verdict.exists() or not verdict.read_text().startswith(host):
            verdict.write_text(f"{host} {probe_kvm(kernel, initramfs)}\n")
        return verdict.read_text().endswith("True\n")


def probe_kvm(kernel: Kernel, initramfs: bytes) -> bool:
    plain = Namespace(cpus=2, memory=512, append=[], qemu=[], icount=False,
                      vmcoreinfo=False, disk=None)
    command = describe(plain, kernel, kvm=True) + ["-S"]
    try:
        with tempfile.TemporaryDirectory() as directory:
            with Machine(command, Path(directory), initramfs) as machine:
                machine.boot(KVM_PROBE_SECONDS)
    except Failure:
        return False
    return True


def save(machine: Machine, path: Path) -> None:
    partial = path.with_suffix(".partial")
    machine.execute("stop")
    machine.execute("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
    # QEMU may say "completed" while cat is still writing; the rename comes after.
    names = shlex.quote(str(partial)), shlex.quote(str(path))
    machine.execute("migrate", uri=f"exec:cat >{names[0]} && mv {names[0]} {names[1]}")
    deadline = time.monotonic() + BOOT_SECONDS
    while not path.exists():
        state = machine.execute("query-migrate").get("status")
        if state == "failed" or time.monotonic() > deadline:
            partial.unlink(missing_ok=True)
            raise Failure(f"cannot write {path} (is the disk full?)")
        time.sleep(0.02)


def forget_old_snapshots() -> None:
    with locked(SNAPSHOTS / "pruning"):
        by_use = sorted(SNAPSHOTS.glob("*.vm"), key=os.path.getmtime)
        for path in by_use[:-KEEP]:
            for suffix in (".vm", ".console", ".lock"):
                path.with_suffix(suffix).unlink(missing_ok=True)


def snapshot_of(command: list[str], kernel: Kernel, initramfs: bytes,
                directory: Path) -> Path:
    ages = [os.path.getmtime(kernel.qemu), os.path.getmtime(kernel.directory / "image")]
    key = hashlib.sha256(repr((command[1:], ages)).encode() + initramfs).hexdigest()
    path = SNAPSHOTS / f"{kernel.name}-{key[:16]}.vm"
    with locked(path):
        if not path.exists():
            if sys.stderr.isatty():
                print(f"guest: booting kernel {kernel.name} (once)", file=sys.stderr)
            with Machine(command, directory, initramfs) as machine:
                machine.boot(BOOT_SECONDS)
                path.with_suffix(".console").write_text(machine.console())
                save(machine, path)
            forget_old_snapshots()
        path.touch()
    return path


@contextmanager
def waiting_guest(options: Namespace, kernel: Kernel,
                  directory: Path) -> Iterator[tuple[Machine, str]]:
    """A machine, and the console output of a boot that lies before it."""
    initramfs = payload.initramfs(kernel)
    kvm = not options.icount and kvm_works(kernel, initramfs)
    command = describe(options, kernel, kvm) + ["-S"]
    # Devices of the user's choice may have state outside the snapshot, a reset
    # needs the kernel image loaded, and counts should not depend on a restore.
    # QEMU 7.2 restores a pseries machine without its timer interrupts.
    if (options.cold or options.qemu or options.disk or options.boots > 1
            or options.icount or kernel.arch.board == "pseries"):
        with Machine(command, directory, initramfs) as machine:
            machine.boot(BOOT_SECONDS)
            yield machine, ""
        return
    path = snapshot_of(command, kernel, initramfs, directory)
    command += ["-incoming", f"exec:cat {shlex.quote(str(path))}"]
    with Machine(command, directory, initramfs) as machine:
        machine.resume()
        yield machine, path.with_suffix(".console").read_text()
