#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf in a kernel's source tree: built in, as a module, and switched off.
#
# The kernel is a tiny one. It stays in the cache, so that only the first run
# builds more than dbf and the drivers of kernel_tree/.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

DRIVERS=$TOP/tests/slow/kernel_tree
CACHED=${XDG_CACHE_HOME:-$HOME/.cache}/dbf/kernel-tree
LOGS=/sys/kernel/debug/s390dbf

mkdir -p "$CACHED"
exec 9>"$CACHED.lock"
flock 9

# A tree of links, with real directories wherever something is added.
link_sources() {
	source=$("$TOP/scripts/fetch-kernel" source)
	if [ -e "$CACHED/linux/Makefile" ] &&
		[ "$(head "$source/Makefile")" = "$(head "$CACHED/linux/Makefile")" ]; then
		return
	fi
	rm -rf "$CACHED"
	mkdir -p "$CACHED/linux"
	ln -s "$source"/* "$CACHED/linux"
	rm "$CACHED/linux/Makefile" "$CACHED/linux/lib" "$CACHED/linux/include"
	cp -as "$source/lib" "$source/include" "$CACHED/linux"
	cp "$source/Makefile" "$CACHED/linux"
}

add_drivers() {
	makefile=$CACHED/linux/lib/Makefile
	mkdir -p "$CACHED/linux/lib/drivers"
	cp "$DRIVERS"/Kbuild "$DRIVERS"/*.c "$CACHED/linux/lib/drivers"
	grep -q drivers/ "$makefile" || echo 'obj-y += drivers/' >>"$makefile"
}

# configure DIRECTORY OPTION=VALUE...: for the calls of build that follow.
configure() {
	objects=$CACHED/$1
	shift
	printf 'CONFIG_%s\n' "$@" | cat - "$DRIVERS/tiny.config" |
		awk -F= '!seen[$1]++' >wanted.config
	run make -sC "$CACHED/linux" O="$objects" KCONFIG_ALLCONFIG="$PWD/wanted.config" \
		allnoconfig
	assert_status 0
}

# build TARGET...
build() {
	run make -sC "$objects" -j"$(nproc)" "$@"
	assert_status 0
	assert_eq "$err" "" "what the build said"
}

# needs_dbf OBJECT
needs_dbf() {
	nm -u "$objects/$1" >undefined || fail "$1 was not built"
	grep -q ' dbf_' undefined
}

# keep_kernel NAME: as Linux 6.12 in a cache of its own, for scripts/guest.
keep_kernel() {
	kept=$FILE_SCRATCH/$1/dbf/kernels/6.12
	mkdir -p "$kept"
	cp "$objects/arch/x86/boot/bzImage" "$kept/image"
	cp "$objects/.config" "$kept/config"
	cp "$(kernel_file 6.12 busybox)" "$(kernel_file 6.12 arch)" \
		"$objects/lib/drivers/mydriver.ko" "$kept"
	touch "$kept/.complete"
}

# boot NAME OPTION...
boot() {
	cache=$FILE_SCRATCH/$1
	shift
	run env XDG_CACHE_HOME="$cache" "$GUEST" -k 6.12 --bare --cold --cpus 1 \
		--memory 128 --file "$cache/dbf/kernels/6.12/mydriver.ko" "$@"
	assert_status 0
}

# One boot of the kernel with dbf built in, for most of the tests.
setup_file() {
	link_sources
	"$TOP/scripts/add-to-kernel" "$CACHED/linux"
	add_drivers
	configure tiny DBF=y
	build bzImage modules
	keep_kernel builtin
	boot builtin --out "$FILE_SCRATCH/saved" --dump "$FILE_SCRATCH/vmcore" \
		--console "$FILE_SCRATCH/console" \
		--append 'early_word=hello dbf.logs=bytes:6:2,mydriver:5' \
		--append 'dbf.linger=3 dbf.dump_on_oops=7' -c "set -e
		echo 6 >$LOGS/story/level
		insmod /mydriver.ko
		echo story::4 >/sys/module/dbf/parameters/logs
		echo >/sys/module/early/parameters/write
		cp /sys/module/dbf/parameters/linger /sys/module/dbf/parameters/dump_on_oops .
		for file in $LOGS/*/[hlps]* $LOGS/../dbf/*/stats; do
			log=\${file%/*}
			mkdir -p \${log##*/}
			cat \$file >\${log##*/}/\${file##*/}
		done
		guest-save *"
}

setup() {
	saved=$FILE_SCRATCH/saved
	console=$(cat "$FILE_SCRATCH/console")
}

# messages LOG: area, level, exception, caller and text, from the dump.
messages() {
	"$DBF" show --from "$FILE_SCRATCH/vmcore" --format json "$1" | python3 -c '
import json, sys
for e in map(json.loads, sys.stdin):
    if "text" in e:
        print(e["area"], e["level"], "*" if e["exception"] else "-",
              e["symbol"].split("+")[0], e["text"].strip())'
}

# texts LOG: from its view.
texts() {
	sed 's/^\([^ ]* *\)\{6\}//' "$saved/$1/sprintf"
}

# counter LOG KEY
counter() {
	sed -n "s/^$2 //p" "$saved/$1/stats"
}

test_parameters_come_from_the_command_line() {
	assert_eq "$(cat "$saved/linger")" 3
	assert_eq "$(cat "$saved/dump_on_oops")" 7
	assert_eq "$(counter mydriver level)" 5
	assert_eq "$(counter bytes level),$(counter bytes pages)" 6,2
}

test_module_logs_to_dbf_that_is_built_in() {
	assert_contains "$(texts mydriver)" "hello from a module"
}

test_constants_of_builtin_code_take_one_word() {
	assert_eq "$(texts constants | grep -c 'bytes of a slot')" 4
	assert_eq "$(counter constants written)" 4
}

test_init_data_and_ro_after_init_data_are_copied() {
	assert_eq "$(texts changing | tr '\n' ,)" "freed with init memory,first,then,"
}

test_builtin_call_sites_have_room_from_the_start() {
	assert_eq "$(counter sites written)" 3072
	assert_eq "$(counter sites unknown_callers)" 0
}

test_static_log_has_its_entries_from_before_the_allocator_to_after_boot() {
	run messages story
	assert_output <<-EOF
		0 1 - before_allocator allocator 0
		0 2 - before_allocator word hello
		0 5 * before_allocator exception at level 5
		1 1 - before_dbf a log before dbf starts: 0
		1 1 - after_registration registered
		1 6 - after_boot level 6 after boot
	EOF
	assert_eq "$(texts story)" "$(cut -d' ' -f5- "$OUT")"
	assert_eq "$(counter story pages)" 4
}

test_early_bytes_are_split_and_padded_like_any_others() {
	assert_eq "$(sed 's/.*| //' "$saved/bytes/hex_ascii" | tr '\n' ,)" abcd,efgh,....,
}

test_early_entries_are_whole_or_counted() {
	kept=$((5000 - $(counter flood dropped)))
	assert_ge "$kept" 600
	assert_le "$kept" 4999
	assert_eq "$(texts flood)" "$(seq 0 $((kept - 1)))"
}

test_static_log_can_be_registered_sooner() {
	assert_eq "$(texts sooner | tr '\n' ,)" "early,registered: 0,"
	assert_eq "$(counter sooner pages),$(counter sooner areas)" 3,2
}

test_misuse_is_explained() {
	assert_match "$console" "cannot register 'too_soon' .*: dbf is not running"
	assert_match "$console" "cannot register 'refused' .*: nr_areas is not"
	assert_contains "$console" "story: a static log cannot be unregistered"
	assert_not test -e "$saved/refused"
}

test_kernel_boots_without_logs_if_dbf_cannot_start() {
	boot builtin --append 'early_word=hello dbf.root=a/b' -c "set -e
		echo >/sys/module/early/parameters/write
		echo story:6 >/sys/module/dbf/parameters/logs
		insmod /mydriver.ko
		test ! -e $LOGS
		dmesg"
	assert_contains "$out" "root=a/b: must be a plain file name"
	assert_match "$out" "cannot register 'story' .*: dbf is not running"
}

test_static_log_in_a_module_is_an_error_that_names_the_way_out() {
	configure tiny DBF=y
	mkdir module
	cp "$DRIVERS/early.c" module
	echo 'obj-m := early.o' >module/Kbuild
	run make -sC "$objects" M="$PWD/module" early.o
	assert_status 2
	assert_contains "$err" "a module has no static logs: use debug_register()"
}

test_dbf_as_a_module_serves_modules_and_is_compiled_out_of_the_kernel() {
	configure tiny DBF=m
	build bzImage modules
	assert_not needs_dbf lib/drivers/builtin.o
	assert_not needs_dbf lib/drivers/early.o
	assert_eq "$(modinfo -F intree "$objects/lib/dbf/dbf.ko")" Y
	keep_kernel modular
	boot modular --append early_word=hello --file "$objects/lib/dbf/dbf.ko" -c "
		insmod /dbf.ko && insmod /mydriver.ko && cat $LOGS/mydriver/sprintf"
	assert_contains "$out" "hello from a module"
}

test_dbf_switched_off_is_compiled_out_of_all_drivers() {
	configure tiny DBF=n
	build lib/drivers/
	for driver in builtin early mydriver; do
		assert_not needs_dbf "lib/drivers/$driver.o"
	done
}

test_manuals_two_lines_record_a_module_in_the_tree_if_there_is_a_dbf() {
	mixed=$CACHED/linux/lib/drivers/mixed
	mkdir -p "$mixed"
	for name in inner outer; do
		printf '%s\n' '#include <linux/module.h>' 'void say(void);' \
			'void say(void) { pr_debug("hello"); }' >"$mixed/$name.c"
	done
	{ printf '%s\n' 'obj-y := inner.o' 'obj-m := outer.o' && example dev-dbg-kbuild; } \
		>"$mixed/Makefile"
	echo 'obj-y += mixed/' >>"$mixed/../Kbuild"
	for value in y m n; do
		configure tiny DBF=$value
		build lib/drivers/mixed/inner.o lib/drivers/mixed/outer.o
		assert_not needs_dbf lib/drivers/mixed/inner.o
		if [ $value = n ]; then
			assert_not needs_dbf lib/drivers/mixed/outer.o
		else
			assert needs_dbf lib/drivers/mixed/outer.o
		fi
	done
	add_drivers
}

test_dbf_and_its_drivers_build_outside_a_tree_that_has_it_switched_off() {
	configure tiny DBF=n
	build modules_prepare
	cp -R "$TOP/Kbuild" "$TOP/kernel" "$TOP/include" .
	build M="$PWD" kernel/log/event.o
	mkdir driver
	cp "$DRIVERS/mydriver.c" driver
	printf '%s\n' 'obj-m := mydriver.o' 'include dbf.mk' >driver/Kbuild
	build -I "$PWD/include" M="$PWD/driver" mydriver.o
	assert_contains "$(nm -u driver/mydriver.o)" dbf_make
}

test_dbf_builds_for_32_bits_without_modules_and_debugfs() {
	configure bare DBF=y MODULES=n DEBUG_FS=n 64BIT=n
	assert_not grep -Eq '^CONFIG_(MODULES|DEBUG_FS)=' "$objects/.config"
	build lib/dbf/ lib/drivers/
	assert needs_dbf lib/drivers/early.o
	run nm -u "$objects/lib/dbf/built-in.a"
	assert_status 0
	# sysfs has /sys/module also without modules.
	assert_no_match "$(grep -v module_kset "$OUT")" ' (debugfs_|.*module)'
}

test_sclp_driver_of_s390_compiles_unchanged_with_its_static_logs() {
	need_command s390x-linux-gnu-nm
	cp "$CACHED"/linux/drivers/s390/char/sclp.[ch] .
	printf '%s\n' 'obj-y := sclp.o' 'DBF_COMPAT := 1' 'include dbf.mk' >Kbuild
	run make -sC "$(kernel_file s390x-6.12 headers)" -I "$TOP/include" M="$PWD" \
		CROSS_COMPILE=s390x-linux-gnu- KCFLAGS='-g0 -Werror' sclp.o
	assert_status 0
	run s390x-linux-gnu-nm -u sclp.o
	assert_contains "$out" dbf_start_static
	assert_not_contains "$out" debug
}

run_tests
