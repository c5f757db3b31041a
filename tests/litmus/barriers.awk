# SPDX-License-Identifier: GPL-2.0
# Lists the barriers of C files, or of litmus tests, in one form for both:
#
#	barrier LABEL CALL	as "barrier ring:D smp_rmb"
#	pair LABEL LABEL	C: a barrier's comment names the other
#				litmus: one test has both
#
# In C, a label opens the comment above its barrier. In a litmus test, it is the
# comment that ends the line. An smp_*() in C that has none gets its place instead.

BEGIN { LABEL = "[a-z]+:[A-Z]" }

function call_in(line) {
	if (!match(line, /(smp_(load|store|[rw]?mb)|cmpxchg|atomic[a-z0-9_]*_return)[a-z_]*\(/))
		return "none"
	line = substr(line, RSTART, RLENGTH - 1)
	sub(/^atomic(64|_long)/, "atomic", line)
	return line
}

function pair(one, other) {
	if (one != other)
		print "pair", (one < other ? one " " other : other " " one)
}

FNR == 1 { split("", in_test) }

FILENAME ~ /\.litmus$/ {
	if ($0 ~ "// " LABEL "$") {
		print "barrier", $NF, call_in($0)
		for (other in in_test)
			pair($NF, other)
		in_test[$NF]
	}
	next
}

/^[ \t]*\/\*/ { in_comment = 1; comment = "" }

in_comment {
	comment = comment $0
	in_comment = $0 !~ /\*\//
	if (!in_comment && match(comment, "^[ \t/*]*" LABEL)) {
		sub(/^[ \t\/*]*/, "", comment)
		match(comment, LABEL)
		label = substr(comment, 1, RLENGTH)
		for (; match(comment, LABEL); comment = substr(comment, RSTART + RLENGTH))
			pair(label, substr(comment, RSTART, RLENGTH))
	}
	next
}

label || call_in($0) ~ /^smp_/ {
	print "barrier", (label ? label : FILENAME ":" FNR), call_in($0)
	label = ""
}
