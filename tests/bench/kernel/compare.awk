# SPDX-License-Identifier: GPL-2.0
# usage: awk -v kernel=NAME -f compare.awk COUNTS targets
# Prints a row for each of the kernel's targets, and fails if one is missed.

NR == FNR {
	count[$1] = $2
	next
}

split($0, field, "|") == 5 && field[1] == kernel {
	ours = count[field[2]]
	peer = field[3] == "" ? 1 : count[field[3]]
	if (ours == "" || peer == "") {
		printf "%-54s not measured\n", field[5]
		failed = 1
		next
	}
	verdict = ""
	if (field[4] != "") {
		verdict = ours <= field[4] * peer ? "met" : "MISSED"
		failed = failed || verdict == "MISSED"
	}
	if (field[3] == "")
		printf "%-54s %6d %13s %6s %s\n", field[5], ours, "", field[4], verdict
	else
		printf "%-54s %6d %6d %6.3f %6s %s\n", field[5], ours, peer,
			ours / peer, field[4], verdict
	rows++
}

END {
	exit failed || !rows
}
