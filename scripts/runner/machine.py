# SPDX-License-Identifier: GPL-2.0
"""One QEMU process: its command line, its monitor and its control port."""

import ctypes
import json
import re
import select
import signal
import socket
import subprocess
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any, Optional

from . import Failure, Hang
from .kernel import Kernel

OUTPUTS = ("console", "stdout", "stderr", "files")
STOPPED = "stopped"
PR_SET_PDEATHSIG = 1
PATIENCE = 600  # seconds, with QEMU itself
# A busy host must not look like a stuck guest; the time limit finds those.
KERNEL_ARGUMENTS = ("panic=-1 loglevel=5 printk.devkmsg=on printk.time=1 "
                    "mitigations=off cryptomgr.notests no_timer_check "
                    "watchdog_thresh=60 rcupdate.rcu_cpu_stall_timeout=120")


def emulated_tsc(icount: bool) -> list[str]:
    """Name the TSC's rate: calibrating it in an emulator on a busy host fails."""
    if icount:
        return ["tsc=reliable", "tsc_early_khz=1000000"]
    # An x86 host lends the guest its own counter, and BogoMIPS are twice its MHz.
    cpuinfo = Path("/proc/cpuinfo").read_text()
    match = re.search(r"^bogomips\s*: ([\d.]+)", cpuinfo, re.M)
    rate = [f"tsc_early_khz={round(float(match[1]) * 500)}"] if match else []
    return ["tsc=reliable", *rate]


def describe(options: Namespace, kernel: Kernel, kvm: bool) -> list[str]:
    """The part of QEMU's command line that a snapshot depends on."""
    arch = kernel.arch
    cpu = "host" if kvm else arch.cpu
    append = [f"console={arch.console}", KERNEL_ARGUMENTS]
    if arch.board == "pc" and not kvm:
        append += emulated_tsc(options.icount)
        cpu = "max" if options.icount else cpu
    # Without ACPI, a kernel finds only CPUs that have a socket each.
    command = [
        kernel.qemu, "-nodefaults", "-no-user-config",
        "-display", "none", "-nic", "none", "-machine", arch.board,
        "-accel", "kvm" if kvm else "tcg", "-cpu", cpu,
        "-smp", f"{options.cpus},sockets={options.cpus}", "-m", str(options.memory),
        "-action", "reboot=shutdown,shutdown=pause,panic=pause",
        "-kernel", str(kernel.directory / "image"),
        "-append", " ".join(append + options.append), "-serial", "chardev:console",
        # Without ioeventfd, what the guest has written has reached the host.
        "-device", f"virtio-serial-{arch.bus},ioeventfd=off,max_ports=5"]
    for port in ("control", *OUTPUTS[1:]):
        command += ["-device", f"virtserialport,chardev={port},name={port}"]
    if options.icount:
        command += ["-icount", "shift=0,sleep=off"]
    if options.vmcoreinfo:
        command += ["-device", "vmcoreinfo"]
    if options.disk:
        path = str(options.disk.absolute()).replace(",", ",,")
        command += ["-drive", f"file={path},format=raw,if=virtio"]
    return [*command, *options.qemu]


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Channel:
    """A socket to QEMU that is read by lines."""

    def __init__(self) -> None:
        self.socket, self.far_end = socket.socketpair()
        self._buffer = b""

    def line(self, wait: float) -> Optional[str]:
        while b"\n" not in self._buffer:
            if not select.select([self.socket], [], [], wait)[0]:
                return None
            data = self.socket.recv(65536)
            if not data:
                raise ConnectionResetError
            self._buffer += data
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.decode(errors="replace")


class Machine:
    """A context manager. The guest's output lands in files in a directory."""

    def __init__(self, command: list[str], directory: Path, initramfs: bytes):
        self.directory = directory
        self._monitor, self._control = Channel(), Channel()
        self._stopped = False
        self._unsent = memoryview(b"")
        (directory / "initramfs").write_bytes(initramfs)
        command = command + ["-initrd", str(directory / "initramfs"),
                             "-mon", "chardev=monitor,mode=control"]
        ends = {"monitor": self._monitor.far_end, "control": self._control.far_end}
        for name, end in ends.items():
            command += ["-chardev", f"socket,id={name},fd={end.fileno()}"]
        for name in OUTPUTS:
            (directory / name).write_bytes(b"")
            path = str(directory / name).replace(",", ",,")
            command += ["-chardev", f"file,id={name},path={path}"]
        with open(directory / "qemu.log", "wb") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                pass_fds=[end.fileno() for end in ends.values()],
                preexec_fn=die_with_parent)
        for end in ends.values():
            end.close()
        self._control.socket.setblocking(False)
        self._greeted = False

    def __enter__(self) -> "Machine":
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        self._process.kill()
        self._process.wait()
        if isinstance(error, ConnectionResetError):
            log = (self.directory / "qemu.log").read_text(errors="replace")
            raise Failure(f"QEMU ended: {log.strip() or 'it was killed'}")

    def console(self) -> str:
        return (self.directory / "console").read_text(errors="replace")

    def execute(self, command: str, **arguments: Any) -> Any:
        """Run a QMP command, and return its result."""
        if not self._greeted:
            self._greeted = True
            self.execute("qmp_capabilities")
        request = {"execute": command, "arguments": arguments}
        # If QEMU has ended, reading the reply says so.
        with suppress(BrokenPipeError):
            self._monitor.socket.sendall(json.dumps(request).encode())
        while (reply := self._reply(PATIENCE)) is not None:
            if "error" in reply:
                raise Failure(f"QEMU: {command}: {reply['error']['desc']}")
            if "return" in reply:
                return reply["return"]
        raise Hang(f"QEMU did not answer {command}")

    def _reply(self, wait: float) -> Optional[dict[str, Any]]:
        line = self._monitor.line(wait)
        if line is None:
            return None
        reply: dict[str, Any] = json.loads(line)
        if reply.get("event") in ("STOP", "RESUME"):
            self._stopped = reply["event"] == "STOP"
        return reply

    def resume(self) -> None:
        """Start the processors, once a restore or a reset is complete."""
        deadline = time.monotonic() + PATIENCE
        while (status := self.execute("query-status")["status"]) in (
                "inmigrate", "shutdown", "guest-panicked"):
            if time.monotonic() > deadline:
                raise Hang(f"QEMU stays in the state {status}")
            time.sleep(0.01)
        self.execute("cont")

    def reboot(self, seconds: int) -> None:
        """Boot a machine that has stopped, and keep what its RAM holds."""
        # Or this reset, and the one that a PC's firmware adds, would stop it again.
        self.execute("set-action", reboot="reset")
        self.execute("system_reset")
        self.boot(seconds)
        self.execute("set-action", reboot="shutdown")

    def send(self, data: bytes) -> None:
        """Queue data for the control port; poll() passes it on."""
        self._unsent = memoryview(data)

    def poll(self) -> Optional[str]:
        """Wait a moment for a line from the guest's init, or for STOPPED."""
        control = self._control.socket
        _, writable, _ = select.select([control, self._monitor.socket],
                                       [control] if self._unsent else [], [], 0.05)
        if writable:
            with suppress(BrokenPipeError):
                self._unsent = self._unsent[control.send(self._unsent):]
        while self._reply(0) is not None:
            pass
        return self._control.line(0) or (STOPPED if self._stopped else None)

    def boot(self, seconds: int) -> None:
        """Start the processors, and wait until init asks for work."""
        deadline = time.monotonic() + seconds
        self.resume()
        while (word := self.poll()) != "ready":
            if word == STOPPED or time.monotonic() > deadline:
                tail = "\n".join(self.console().splitlines()[-30:])
                raise Failure(f"the kernel did not boot:\n{tail}")
