# SPDX-License-Identifier: GPL-2.0
# Flatten KUnit's nested results into TAP, one test a case. A suite's own line
# counts only where its cases do not explain it.

function report(verdict, name) {
	print verdict " " ++number " - " name
	if (verdict != "ok")
		printf "%s", notes
	notes = ""
}

function without_number(line) {
	sub(/^ *(not )?ok [0-9]+ /, "", line)
	return line
}

/^    # Subtest: / { suite = $3; notes = ""; next }
/^    1\.\.[0-9]+$/ { planned += substr($1, 4); next }
/^    ok / { report("ok", suite ": " without_number($0)); next }
/^    not ok / { failed++; report("not ok", suite ": " without_number($0)); next }
/^(not )?ok / {
	if ($1 == "not" && !failed) {
		planned++
		report("not ok", without_number($0))
	}
	failed = 0
	next
}
!/^ *(KTAP version|1\.\.|ok )/ { notes = notes "# " $0 "\n" }

END { print "1.." planned + 0 }
