# SPDX-License-Identifier: GPL-2.0
"""A kernel in the cache, its stock modules, and what is built for it."""

import gzip
import lzma
import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Optional

from . import TOP, Failure


@dataclass(frozen=True)
class Architecture:
    machine: str  # as uname -m and QEMU name it
    compiler: str
    board: str
    cpu: str
    console: str
    bus: str = "pci"
    ram_start: int = 0

    @property
    def cc(self) -> str:
        return "cc" if self.machine == platform.machine() else self.compiler


ARCHITECTURES = {
    "amd64": Architecture("x86_64", "x86_64-linux-gnu-gcc", "pc", "qemu64", "ttyS0"),
    "i386": Architecture("i386", "i686-linux-gnu-gcc", "pc", "qemu32", "ttyS0"),
    "arm64": Architecture("aarch64", "aarch64-linux-gnu-gcc", "virt", "neoverse-n1",
                          "ttyAMA0", ram_start=0x40000000),
    "ppc64el": Architecture("ppc64le", "powerpc64le-linux-gnu-gcc", "pseries",
                            "power9", "hvc0"),
    "s390x": Architecture("s390x", "s390x-linux-gnu-gcc", "s390-ccw-virtio", "qemu",
                          "ttysclp0", bus="ccw"),
}


def ask_script(name: str, *arguments: str) -> list[Path]:
    """The paths that one of our scripts prints. It explains its own failures."""
    result = subprocess.run([str(TOP / "scripts" / name), *arguments], text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if result.returncode:
        raise Failure(f"scripts/{name} failed")
    return [Path(line) for line in result.stdout.splitlines()]


def major_version(qemu: str) -> int:
    said = subprocess.run([qemu, "--version"], capture_output=True, text=True).stdout
    return int(match[1]) if (match := re.search(r"version (\d+)", said)) else 0


def module_name(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0].replace("-", "_")


def read_module(path: Path) -> bytes:
    """NAME.ko, from the compressed file that a distribution may have in its place."""
    if (packed := path.with_suffix(".ko.xz")).exists():
        return lzma.decompress(packed.read_bytes())
    if (packed := path.with_suffix(".ko.gz")).exists():
        return gzip.decompress(packed.read_bytes())
    if (packed := path.with_suffix(".ko.zst")).exists():
        result = subprocess.run(["zstd", "-dc", str(packed)], stdout=subprocess.PIPE)
        if result.returncode:
            raise Failure(f"cannot decompress {packed}")
        return result.stdout
    return path.read_bytes()


class Kernel:
    def __init__(self, name: Optional[str]):
        self.name = name or str(ask_script("fetch-kernel", "--default")[0])
        (self.directory,) = ask_script("fetch-kernel", self.name)
        arch = (self.directory / "arch").read_text().strip()
        if arch not in ARCHITECTURES:
            raise Failure(f"kernel {self.name} is not booted, only built for "
                          "(scripts/build-modules -k)")
        self.arch = ARCHITECTURES[arch]

    @cached_property
    def qemu(self) -> str:
        """The emulator. Before QEMU 10, that for s390x may go on running code which
        the guest has overwritten with MVC, as Linux does when it loads a module."""
        name = f"qemu-system-{self.arch.machine}"
        path = shutil.which(name)
        if self.arch.machine == "s390x" and self.name != "host":
            if not path or major_version(path) < 10:
                return str(ask_script("fetch-kernel", "qemu-s390x")[0] / name)
        if not path:
            raise Failure(f"{name} is not installed "
                          "(run scripts/setup guest, or test-all for other machines)")
        return path

    def build_modules(self, directories: list[Path]) -> list[Path]:
        return ask_script("build-modules", "-k", self.name,
                          *(str(path.absolute()) for path in directories))

    def has_module(self, name: str) -> bool:
        return name in self._loadable

    def stock_modules(self, names: list[str]) -> dict[str, bytes]:
        """The modules and their dependencies, in the order of loading."""
        found: dict[str, bytes] = {}
        for name in names:
            self._collect(module_name(name), found)
        return found

    def _collect(self, name: str, found: dict[str, bytes]) -> None:
        if name in found or name in self._listed("modules.builtin"):
            return
        if name not in self._loadable:
            raise Failure(f"kernel {self.name} has no module {name}")
        image = read_module(self.directory / "modules" / self._loadable[name])
        if depends := re.search(rb"\0depends=([^\0]+)", image):
            for other in depends[1].decode().split(","):
                self._collect(module_name(other), found)
        found[name] = image

    @cached_property
    def _loadable(self) -> dict[str, str]:
        return self._listed("modules.order")

    def _listed(self, index: str) -> dict[str, str]:
        path = self.directory / "modules" / index
        lines = path.read_text().split() if path.exists() else []
        # A build directory lists objects, and some distributions compressed files.
        return {module_name(line): re.sub(r"\.k?o(\.\w+)?$", ".ko", line)
                for line in lines}
