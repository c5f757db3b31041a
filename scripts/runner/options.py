# SPDX-License-Identifier: GPL-2.0
"""The command line."""

import argparse
import os
import re
import shlex
from pathlib import Path

from . import dumps, splats

DESCRIPTION = """\
Run a shell script as root in a throwaway QEMU guest with dbf.ko loaded, print its
output and exit with its status. The guest has BusyBox and no network."""

EPILOG = """\
exit status: the script's; 124 if the guest hung; 125 if its kernel complained or
stopped unasked, or it could not be started.

examples:
  scripts/guest -c 'ls /sys/kernel/debug/s390dbf'
  scripts/guest --modules ~/mydriver -c 'insmod /modules/mydriver.ko; dbf show'
  scripts/guest --panic --dump vmcore -c 'echo c >/proc/sysrq-trigger'"""


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text}: no such file or directory")
    return Path(text)


def placement(text: str) -> tuple[Path, str]:
    source, colon, target = text.rpartition(":")
    if not colon or Path(text).exists():
        return existing(text), "/" + Path(text).resolve().name
    return existing(source), target


def assignment(text: str) -> str:
    if not re.match(r"[A-Za-z_]\w*=", text):
        raise argparse.ArgumentTypeError(f"{text}: not NAME=VALUE")
    return text


def dump_request(text: str) -> tuple[str, Path]:
    kind, _, name = text.partition(":")
    if kind not in dumps.FORMATS:
        kind, name = "elf", text
    if not name or not Path(name).parent.is_dir():
        raise argparse.ArgumentTypeError(f"{text}: not a file in an existing directory")
    return kind, Path(name).absolute()


def pattern(text: str) -> str:
    try:
        splats.compile_pattern(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text}: {error}") from None
    return text


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text}: must be at least 1")
    return int(text)


def add_contents(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what the guest holds").add_argument
    add("-m", "--modules", type=existing, action="append", default=[], metavar="DIR",
        help="build DIR against dbf for this kernel; its modules land in /modules")
    add("--dbf-params", default="", metavar="'A=B ...'", help="load dbf.ko with these")
    add("--no-dbf", action="store_true", help="leave /modules/dbf.ko unloaded")
    add("--bare", action="store_true", help="build no module at all, not even dbf.ko")
    add("--stock", action="append", default=[], metavar="MODULE",
        help="load one of the kernel's own modules, and those it depends on")
    add("--file", type=placement, action="append", default=[], metavar="PATH[:DEST]",
        help="copy a file or directory in (default DEST: /NAME)")
    add("--program", action="append", default=[], metavar="PATH",
        help="copy a program to /bin with its libraries; a .c file is compiled")
    add("--env", type=assignment, action="append", default=[], metavar="NAME=VALUE",
        help="set a variable for the script")


def add_machine(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the machine").add_argument
    add("-k", "--kernel",
        help="5.10, 6.1, 6.12, latest, test, host, or another that scripts/fetch-kernel"
        " --help lists (default: 6.12 on Debian, else host)")
    add("--kconfig", type=existing, metavar="FILE",
        help="build the kernel 'test' with these options added, and boot that")
    add("--cpus", type=positive, default=2, metavar="N", help="default: 2")
    add("--memory", type=positive, default=512, metavar="MIB", help="default: 512")
    add("--append", action="append", default=[], metavar="ARGS",
        help="more kernel arguments")
    add("--qemu", type=shlex.split, action="extend", default=[], metavar="ARGS",
        help="more QEMU arguments")
    add("--disk", type=existing, metavar="FILE", help="a raw image, as /dev/vda")
    add("--icount", action="store_true",
        help="one CPU, on which a nanosecond is an instruction")
    add("--vmcoreinfo", action="store_true", help="put VMCOREINFO into dumps")
    add("--boots", type=positive, default=1, metavar="N",
        help="when the guest stops, or its kernel prints 'guest-runner: reset', reset "
        "it with its memory intact and run the script again, N times in all; "
        "$GUEST_BOOT counts")
    add("--cold", action="store_true", help="boot, rather than restore a snapshot")


def add_outcome(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the outcome").add_argument
    add("--timeout", type=positive, default=300, metavar="SECONDS",
        help="for the script (default: 300)")
    add("--allow", type=pattern, action="append", default=[], metavar="PATTERN",
        help="tolerate a kernel report: 'oops', 'warning', or a regular expression "
        "for its headline")
    add("--panic", action="store_true", help="the script must end in a kernel panic")
    add("--dump", type=dump_request, action="append", default=[],
        metavar="[FORMAT:]FILE",
        help="save the memory at the end, as elf (default), kdump, flat or raw")
    add("--out", type=Path, metavar="DIR",
        help="where 'guest-save PATH...' in the guest puts files")
    add("--console", type=Path, metavar="FILE", help="keep the kernel's console output")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/guest", usage="%(prog)s [OPTION...] (SCRIPT | -c COMMAND)",
        description=DESCRIPTION, epilog=EPILOG, allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("script", nargs="?", type=existing, metavar="SCRIPT",
                      help="a file for BusyBox sh")
    what.add_argument("-c", "--command", help="the script's text")
    add_contents(parser)
    add_machine(parser)
    add_outcome(parser)
    options = parser.parse_args()
    if options.bare and options.modules:
        parser.error("--bare builds no module, so it does not go with --modules")
    options.no_dbf |= options.bare
    if options.kconfig:
        if options.kernel not in (None, "test"):
            parser.error("--kconfig goes only with the kernel 'test'")
        options.kernel = "test"
        os.environ["KCONFIG_FRAGMENT"] = str(options.kconfig.absolute())
    if options.icount:
        options.cpus = 1
    if options.disk:
        options.stock.append("virtio_blk")
    if options.vmcoreinfo:
        options.stock.append("qemu_fw_cfg")
    return options
