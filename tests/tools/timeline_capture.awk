# SPDX-License-Identifier: GPL-2.0
#
# A synthetic capture by five clocks, with a marker every 15 seconds,
# written to the current directory. Set with -v:
#
#   events        how many; a multiple of 5 (300)
#   seconds       how long; a multiple of 15 (60)
#   bend, bend_at the application's drift changes by so many ppm, at that second
#
#   source     drift ppm   median latency us, give or take 2
#   firmware   -20           7   32 bits at 200 MHz: wraps every 21.5 s
#   ftrace     +40          40   loses ids 101 to 105, and says so
#   driver     -10          12
#   app        +15         100   never gets id 203

function clock(time, offset, ppm) {
	return offset + time * (1 + ppm / 1e6)
}

function record(tag, id, time,    step, jitter, us) {
	step = id ? 1e-6 : 0
	jitter = id % 5 - 2
	printf "%.9f,%s\n", time, tag >"analyzer.csv"

	time += (7 + jitter) * step
	printf "[fw] cycles=%.0f %s\n",
		int(clock(time, 10, -20) * 200e6) % 2 ^ 32, tag >"firmware.log"

	time += (40 + jitter) * step
	if (id == 105)
		print "CPU:1 [LOST 5 EVENTS]" >"ftrace.txt"
	if (id < 101 || id > 105)
		printf "  irq/9-dev-77  [001] .....  %.6f: tracing_mark_write: %s\n",
			clock(time, 5000, 40), tag >"ftrace.txt"

	time += (12 + jitter) * step
	us = int(clock(time, 0, -10) * 1e6 + 0.5)
	printf "00 %011d:%06d 3 - 0001 ffffffffc0001000  %s\n",
		1700000000 + int(us / 1e6), us % 1e6, tag >"driver/dev/sprintf"

	time += (100 + jitter) * step
	if (time > bend_at)
		time += (time - bend_at) * bend / 1e6
	if (id != 203)
		printf "mono_ns=%.0f pid=42 %s\n",
			clock(time, 4000, 15) * 1e9, tag >"app.log"
}

BEGIN {
	if (!events)
		events = 300
	if (!seconds)
		seconds = 60
	system("mkdir -p driver/dev")
	print "Time [s],Marker" >"analyzer.csv"
	print "# tracer: nop" >"ftrace.txt"
	for (id = 1; id <= events; id++) {
		time = seconds * (id - 0.5) / events
		while (15 * marker <= time) {
			record("sync=" marker + 0, 0, 15 * marker)
			marker++
		}
		record("id=" id, id, time)
	}
	record("sync=" marker, 0, seconds + 0.001)
}
