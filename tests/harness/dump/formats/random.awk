# SPDX-License-Identifier: GPL-2.0
#
# Print "count" initialisers of struct random_case. Formats have to be known
# when the module is built, as only constant ones go into the dictionary.

# Its own generator gives the same cases with any awk.
function below(limit) {
	seed = seed * 16807 % 2147483647
	return seed % limit
}

function pick(choices, parts) {
	return parts[1 + below(split(choices, parts, "|"))]
}

function value(digits, text) {
	if (!below(3))
		return pick("0|1|0x7f|0x80|0x8000|0x7fffffff|0x80000000|" \
			"0xffffffff|0x8000000000000000|0xffffffffffffffff") "ULL"
	for (digits = 1 + below(16); digits; digits--)
		text = text sprintf("%x", below(16))
	return "0x" text "ULL"
}

function number(kind) {
	kind = below(4)
	if (kind < 2)
		return kind ? 1 + below(24) : ""
	if (kind == 2)
		return below(3)
	args = args "WORD(" below(40) - 15 "), "
	return "*"
}

function conversion(text, flags, size, type) {
	for (flags = below(4); flags; flags--)
		text = text substr("-+ #0", 1 + below(5), 1)
	text = text number()
	if (below(2))
		text = text "." number()
	type = pick("d|d|i|u|o|x|x|X|c|s|s|px")
	if (type == "c") {
		args = args "WORD(" 33 + below(94) + 256 * below(2) "), "
	} else if (type == "s") {
		args = args "WORD(" pick("\"\"|\"a\"|\"constant text\"|" \
			"writable|writable + 9|writable + 13|NULL") "), "
	} else {
		if (type != "px")
			size = pick("|||hh|h|l|ll|L|z" (type ~ /[di]/ ? "|t" : ""))
		args = args (size ~ /ll|L/ ? "WIDE(" : "WORD(") value() "), "
	}
	return "%" text size type
}

BEGIN {
	for (i = 0; i < count; i++) {
		format = "random " i
		args = ""
		for (left = 1 + below(4); left; left--)
			format = format pick(" |,|%%|: ") conversion()
		printf "{ \"%s.\\n\", { %s} },\n", format, args
	}
}
