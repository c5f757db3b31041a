# SPDX-License-Identifier: GPL-2.0
"""What goes into the guest: the initramfs, and the archive of each run."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import time
from argparse import Namespace
from pathlib import Path

from . import BUILD, COVERAGE, HERE, TOP, Failure
from .cpio import Archive
from .kernel import Kernel


def initramfs(kernel: Kernel) -> bytes:
    """Only what no run changes, since the snapshot depends on every byte."""
    archive = Archive()
    archive.copy(kernel.directory / "busybox", "bin/busybox")
    archive.add("init", (HERE / "init").read_bytes())
    drivers = [f"virtio_{kernel.arch.bus}", "virtio_console"]
    modules = kernel.stock_modules([d for d in drivers if kernel.has_module(d)])
    for number, (name, image) in enumerate(modules.items()):
        archive.add(f"guest/drivers/{number:02}-{name}.ko", image)
    return bytes(archive)


def compile_program(source: Path, kernel: Kernel) -> Path:
    program = BUILD / "programs" / kernel.arch.machine / source.stem
    inputs = [source, *source.parent.glob("*.h"), *TOP.glob("include/uapi/*.h")]
    stamp = program.with_suffix(".built")
    state = repr([(str(path.resolve()), path.stat().st_mtime_ns) for path in inputs])
    if program.exists() and stamp.exists() and stamp.read_text() == state:
        return program
    program.parent.mkdir(parents=True, exist_ok=True)
    # Another run may be reading the old file.
    fresh = program.with_suffix(f".{os.getpid()}")
    if subprocess.run([kernel.arch.cc, "-static", "-s", "-O2", "-Wall", "-Wextra",
                       "-pthread", f"-I{TOP}/include", "-o", str(fresh),
                       str(source)]).returncode:
        raise Failure(f"cannot compile {source}")
    fresh.rename(program)
    stamp.write_text(state)
    return program


def add_program(archive: Archive, name: str, kernel: Kernel) -> None:
    path = Path(name)
    if not path.is_file():
        found = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin:/sbin")
        if not found:
            raise Failure(f"{name}: no such program")
        path = Path(found)
    if path.suffix == ".c":
        path = compile_program(path, kernel)
    archive.copy(path, f"bin/{path.name}")
    listing = subprocess.run(["ldd", str(path)], capture_output=True, text=True).stdout
    for library in re.findall(r"(/.*) \(0x", listing):
        archive.copy(Path(library), library)


def add_reader(archive: Archive, kernel: Kernel) -> None:
    """The newest build of dbf that runs there; the static one is 40 MB less."""
    builds = [BUILD / kernel.arch.machine / "static/dbf"]
    if kernel.arch.machine == platform.machine():
        builds += [BUILD / "static/dbf", BUILD / "dbf"]
    if builds := [path for path in builds if path.exists()]:
        add_program(archive, str(max(builds, key=os.path.getmtime)), kernel)


class Payload:
    def __init__(self, options: Namespace, kernel: Kernel):
        self._archive = archive = Archive()
        archive.copy(HERE / "bin", "bin")
        archive.copy(HERE / "start", "guest/start")
        archive.copy(kernel.directory / "config", "boot/config")
        archive.add("guest/script", options.script.read_bytes() if options.script
                    else os.fsencode(options.command))
        if not options.bare:
            for module in kernel.build_modules(options.modules):
                archive.copy(module, f"modules/{module.name}")
        stock = kernel.stock_modules(options.stock)
        for name, image in stock.items():
            archive.add(f"guest/stock/{name}.ko", image)
        add_reader(archive, kernel)
        for program in options.program:
            add_program(archive, program, kernel)
        for source, target in options.file:
            archive.copy(source, target)

        # s390x has a debug feature of its own under the usual name.
        parameters = options.dbf_params
        if kernel.arch.machine == "s390x" and "root=" not in parameters:
            parameters = f"root=dbf390 {parameters}".strip()
        self._exported = [f"GUEST_KERNEL={kernel.name}", f"DBF_PARAMS={parameters}",
                          *options.env]
        if COVERAGE:
            self._exported.append("GCOV_PREFIX=/tmp/.coverage")
        # Two ports would lose the order of what ends up in one place.
        shared = os.path.sameopenfile(1, 2)
        self._settings = [f"stock={' '.join(stock)}", f"cpus={options.cpus}",
                          f"load_dbf={'' if options.no_dbf else 'yes'}",
                          f"one_output={'yes' if shared else ''}"]

    def for_boot(self, boot: int) -> bytes:
        def quoted(assignment: str) -> str:
            name, _, value = assignment.partition("=")
            return f"{name}={shlex.quote(value)}"

        lines = [quoted(text) for text in [*self._settings, f"now={int(time.time())}"]]
        lines += [f"export {quoted(text)}"
                  for text in [*self._exported, f"GUEST_BOOT={boot}"]]
        self._archive.add("guest/settings", os.fsencode("\n".join(lines)))
        return bytes(self._archive)
