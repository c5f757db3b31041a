# SPDX-License-Identifier: GPL-2.0
"""A plugin for sos report, which must find it under the name dbf.py."""

import shlex

from sos.report.plugins import IndependentPlugin, Plugin  # type: ignore


class Dbf(Plugin, IndependentPlugin):  # type: ignore
    """The incidents that dbf has saved, and the logs as they are now."""

    short_desc = "dbf, the flight recorder for drivers"
    plugin_name = "dbf"
    profiles = ("debug", "hardware", "kernel")
    commands = ("dbf",)

    def setup(self) -> None:
        # dbf bounds the store. sos would keep only the end of a large file.
        self.add_copy_spec("/var/lib/dbf/*.dbf", sizelimit=0)
        self.add_copy_spec(["/etc/dbf/*.conf", "/sys/module/dbf/parameters"])
        now = shlex.quote(f"{self.get_cmd_output_path()}/now.dbf")
        self.add_cmd_output(["dbf incidents", "dbf list", "dbf status"])
        self.add_cmd_output(f"dbf save {now}", suggest_filename="dbf_save")
