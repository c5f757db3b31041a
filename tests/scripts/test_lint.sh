#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The project's own checks in scripts/lint find what they are for.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

# includes STATUS FILE HEADER
includes() {
	mkdir -p "${2%/*}" "$(dirname "${2%%/*}/$3")"
	touch "${2%%/*}/$3"
	echo "#include \"$3\"" >"$2"
	run "$TOP/scripts/check-sources" layers "$2"
	assert_status "$1"
}

# opens STATUS LINE...
opens() {
	status_wanted=$1
	shift
	printf '%s\n' "$@" >file
	run "$TOP/scripts/check-sources" purpose file
	assert_status "$status_wanted"
}

test_folder_may_include_those_below_it() {
	includes 0 kernel/log/a.c base/ring.h
	includes 0 kernel/base/a.c compat.h
	includes 0 kernel/main.c debugfs/debugfs.h
	includes 0 kernel/crash/a.c debugfs/debugfs.h
	includes 0 kernel/base/a.c codec/digits.h
	includes 0 tools/util/a.c codec/digits.h
	includes 0 tools/dbf/a.c timeline/timeline.h
	includes 0 tools/lib/dump/a.c lib/model/source.h
	includes 0 tools/lib/open/open.c lib/dump/dump.h
}

test_folder_may_not_include_one_above_or_beside_it() {
	includes 1 kernel/base/a.c log/log.h
	assert_eq "$out" 'kernel/base/a.c:1: log/log.h does not stand below kernel/base'
	includes 1 kernel/debugfs/a.c register.h
	includes 1 kernel/base/a.c base/../log/log.h
	includes 1 kernel/new/a.c base/ring.h
	includes 1 kernel/codec/a.c base/ring.h
	includes 1 kernel/log/a.c crash/notify.h
	includes 1 tools/timeline/a.c dbf/cli.h
	includes 1 tools/util/a.c lib/model/source.h
	includes 1 tools/lib/model/a.c lib/text/tree.h
	includes 1 tools/lib/saved/a.c lib/dump/dump.h
	includes 1 tools/lib/a.c lib/model/source.h
	includes 1 tools/crash/a.c dbf/cli.h
	includes 1 tools/lib/text/a.c lib/open/kind.h
}

test_files_may_not_call_each_other_in_a_circle() {
	printf 'int dbf_a(void)\n{\n\treturn dbf_b();\n}\n' >a.c
	printf 'int dbf_b(void)\n{\n\treturn dbf_c.n; /* not dbf_a() */\n}\n' >b.c
	echo 'const struct c dbf_c = { .call = dbf_a };' >c.c
	"$TOP/scripts/check-sources" circles a.c b.c
	run "$TOP/scripts/check-sources" circles a.c b.c c.c
	assert_status 1
	assert_eq "$out" 'a circle of calls: a.c -> b.c -> c.c -> a.c'
}

test_file_must_open_with_its_purpose() {
	opens 0 '// SPDX-License-Identifier: GPL-2.0' '/*' ' * The ring.' ' */'
	opens 0 '#!/bin/sh' '# usage: x' '#' '# Do it.'
	opens 0 '"""Do it."""'
	opens 1 '/* SPDX-License-Identifier: GPL-2.0 */' '#ifndef X' '/* Too late. */'
	opens 1 '#!/bin/sh' '# shellcheck shell=sh' '# kernels: test' 'true'
}

run_tests
