# SPDX-License-Identifier: GPL-2.0
# flake8: noqa: F821
# For debugfs.py: a driver's commands, a step of the clock, and an oops.
log("io", ["fields fields"], flags=0x54, kept_area=0)
field("enum", "kind", names={0: "submit", 1: "complete", 2: "timeout"})
field("unsigned", "queue", 1)
field("hex", "opcode", 2, 2, big=True)
raw(b"\0\1\0\2", pid=71)
raw(b"\1\1\0\2", pid=0, context="hardirq", by="irq+0x1b [drv]", cpu=1)
step(wall=-3600)
raw(b"\2\3\1\0", pid=0, context="softirq", by="expire+0x8 [drv]", exception=True)
log("setup", flags=0x0a, rings=2)
step(wall=3600)
gap(5)
say("probed", at=0.5)
step(wall=-3600)
resume(".kmsg")
say("BUG: kernel NULL pointer dereference", at=4, level=1)
status(active=0, stop_reason=3, stop_time=wall_offset + 4 * SECOND,
       stop_monotonic=4 * SECOND, stop_cpu=1, stop_pid=0, stop_context=2,
       stop_task="swapper/1", stop_symbol="irq+0x41b [drv]",
       stop_ip=0xffffffffc000141b, stop_words="Oops: 0002", taint=12416, clock=1,
       shortages=8)
