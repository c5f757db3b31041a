#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf timeline: each kind of source, in the forms that people save it in.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/timeline.sh"

setup() {
	need_command jq
	lines ref '0.000000 sync=0' '1.000000 id=1' '2.000000 id=2' '10.000000 sync=1'
	lines clean.csv 'Time [s],Marker' '-0.5,sync=0' '0.50002,id=1' '1.50004,id=2' '9.5,sync=1'
}

# reads_right SOURCE: its two events come 20 and 40 us after those of "ref".
reads_right() {
	timeline ref=ref "it=$1"
	not_warned
	assert_near '.clocks[1].drift_ppm, (.boundaries[0] | .n, .median_us, .max_us)' \
		'[0, 2, 30, 40]' 0.001
}

# csv_reads_right SED-SCRIPT, csv_refused SED-SCRIPT MESSAGE
csv_reads_right() {
	echo "clean.csv after: $1"
	sed -E "$1" clean.csv >saved
	reads_right saved
}

csv_refused() {
	sed -E "$1" clean.csv >saved
	refused 1 "dbf: it: $2" ref=ref it=saved
}

# four FORMAT TIME...: the two markers and two events, as lines of FORMAT.
four() {
	# shellcheck disable=SC2059  # the format is the argument
	printf "$1\n" "$2" sync=0 "$3" id=1 "$4" id=2 "$5" sync=1 >saved
}

four_seconds() {
	four "$1" 50.000000 51.000020 52.000040 60.000000
}

test_csv_delimiters_and_decimal_commas() {
	csv_reads_right ''
	csv_reads_right 's/,/;/'
	csv_reads_right 's/,/;/; s/\./,/'
	csv_reads_right 's/,/\t/; s/\./,/'
	csv_reads_right 's/(.*),(.*)/"\1"\t"\2"/'
	csv_reads_right 's/(.*),(.*)/"\1","\2"/; s/\./,/'
	csv_reads_right 's/,/ | /'
	csv_reads_right 's/,/;/; 1i sep=;'
	csv_reads_right '1!s/$/; edge; rising/'
}

test_csv_encodings_and_line_ends() {
	csv_reads_right '1s/^/\xef\xbb\xbf/; s/$/\r/'
	csv_reads_right 's/,/,\xc2\xa0/'
	tr '\n' '\r' <clean.csv >saved
	reads_right saved
	head -c -1 clean.csv >saved
	reads_right saved
	for encoding in UTF-16LE UTF-16BE; do
		sed '1s/^/\xef\xbb\xbf/' clean.csv | iconv -f UTF-8 -t $encoding >saved
		reads_right saved
	done
}

test_csv_titles_and_empty_rows() {
	csv_reads_right '1i Capture "7", bench 2\n'
	csv_reads_right '1i Time,12:30\nSample rate,500000000'
	csv_reads_right '1i Run with id=5 and more'
	csv_reads_right 's/,/;/; s/\./,/; 1i Rig 1, left\nMonday, late\nby, me'
	csv_reads_right '2a ,\n\n   \n"",""'
	csv_reads_right '1d'
	csv_reads_right '3s/id=1/"two\nlines, id=1"/'
}

test_csv_columns_are_found_by_name() {
	csv_reads_right 's/(.*),(.*)/7,\2,\1/; 1s/7,Marker,Time/n,MARKER,TIME/'
	csv_reads_right 's/(.*),(.*)/\2,\1/; s/Time/Zeit/'
	csv_reads_right '1s/Marker/ID,Sync/; s/id=//; s/sync=/,/'
	sed -E 's/(.*),(.*)/\2,\1/; s/Time .s./When/' clean.csv >saved
	reads_right saved,field=when
}

test_csv_units_are_honoured() {
	four '%s,%s' 0 1000.02 2.00004E+03 10000
	cp saved clean.csv
	csv_reads_right '1i Time [ms],Marker'
	csv_reads_right '1i time_ms,Marker'
	csv_reads_right '1i Time,Marker\nms,'
	csv_reads_right '1i Time,Marker\n[ms],[text]'
	csv_reads_right 's/,/ ms,/; 1i Time [s],Marker'
	reads_right clean.csv,hz=1000
}

test_csv_that_is_unclear_is_refused_by_line() {
	csv_refused 's/\./,/' 'line 2: "-0,5" may be two cells or a decimal comma'
	csv_refused 's/,/;/; 4s/\./,/' "line 4: the time \"1,50004\" has ',' where those above have '.'"
	csv_refused '3s/^[^,]*/n\/a/' 'line 3: the time "n/a" in column 1 is not a number'
	csv_refused '3s/^[^,]*//' 'line 3: the time "" in column 1 is not a number'
	csv_refused '3s/id/"id/' 'line 3: a quote is never closed'
	csv_refused '3s/id/"id/; 4s/id=2/"id=2"/' 'line 3: a quote is never closed'
}

test_ftrace_line_formats() {
	for format in \
		'   irq/9-a b-77   [001] d.h1.  %s: tracing_mark_write: %s' \
		'  <idle>-0  (-------) [000] d..1  %s: dev_irq: cpu_id=3 %s' \
		'  app-9  [012]  %s: print:        tracing_mark_write: %s' \
		'inst:  app-9  [012]  %s: bprint:   dev_irq: got %s, ok' \
		'  app-9   3d.h1 %s: dev_irq: %s'; do
		four_seconds "$format"
		sed -i '1i cpus=16' saved
		reads_right saved
	done
	four '  app-9   3d.h1 %sus+: dev_irq: %s' 0 1000020 2000040 10000000
	reads_right saved
}

test_ftrace_clock_in_ticks_needs_its_rate() {
	four '  app-9  [000] .....  %s: tracing_mark_write: %s' 0 2000040000 4000080000 20000000000
	refused 1 'line 1: this trace clock counts ticks' ref=ref it=saved
	reads_right saved,hz=2e9
}

test_ftrace_events_can_be_chosen() {
	four_seconds '  app-9  [000] .....  %s: tracing_mark_write: %s'
	sed -i '1a \  kworker-5  [000] .....  50.500000: other_event: id=1' saved
	reads_right 'saved,only=tracing_*'
}

# trace_with ITEM...: CPU:ID is an event, anything else a line as it is.
trace_with() {
	lines ref '0.0 sync=0' '1.0 id=1' '2.0 id=2' '3.0 id=3' '4.0 id=4' '5.0 id=5' '9.0 sync=1'
	for item in 7:sync=0 "$@" 7:sync=9; do
		case $item in
		?:*) echo " t-1 [00${item%:*}] ${item#"${item%?}"}.000000: m: ${item#*:}" ;;
		*) echo "$item" ;;
		esac
	done | sed 's/m: \([0-9]\)/m: id=\1/; s/sync=9/sync=1/' >saved
	timeline ref=ref it=saved
}

test_ftrace_loss_reports_in_every_wording() {
	for report in 'CPU:0 [LOST 1 EVENTS]' 'CPU:0 [LOST EVENTS]' \
		'CPU:0 [1 EVENTS DROPPED]' 'inst: CPU:0 [EVENTS DROPPED]'; do
		trace_with 0:1 0:3 "$report" 0:5
		assert_missing 'it:2:absent it:4:collection'
	done
}

test_ftrace_loss_reaches_back_to_the_previous_event_of_its_cpu() {
	trace_with 1:1 0:3 'CPU:1 [LOST 2 EVENTS]' 1:5
	assert_missing 'it:2:collection it:4:collection'
}

test_ftrace_overrun_excuses_only_the_start() {
	trace_with '# entries-in-buffer/entries-written: 4/9   #P:2' 0:2 0:4
	assert_missing 'it:1:collection it:3:absent it:5:absent'
	warned 'hides where it overran if trace_pipe was read before'
	trace_with 0:2 '##### CPU 1 buffer started ####' 1:4
	assert_missing 'it:1:collection it:3:collection it:5:absent'
}

test_ftrace_overrun_is_not_laid_to_a_cpu_that_logged_little() {
	trace_with '# entries-in-buffer/entries-written: 54/99   #P:8' 0:2 \
		"$(seq -f ' t-1 [000] 2.%06g: busy: filler' 50)" 1:4
	assert_missing 'it:1:collection it:3:absent it:5:absent'
}

test_line_logs_in_common_shapes() {
	four_seconds '[%12s] dev 0000:01:00.0: pid=9 req-id=8 %s'
	reads_right saved
	four_seconds '\033[32mINFO\033[0m at=%ss %s\r\r'
	reads_right saved,field=at
	four '%s host app: %s' 2024-02-12T23:59:59.000000Z '2024-02-13 00:00:00,000020' \
		2024-02-13T01:00:01.000040+01:00 2024-02-13T00:00:09Z
	reads_right saved
	four '{"ts_us": %s, %s}' 0 1000020 2000040 10000000
	sed -i -E 's/(id|sync)=/"\1":/' saved
	reads_right saved,field=ts_us
}

test_priority_or_process_id_before_the_time_is_no_time() {
	four_seconds '<14>[%12s] %s'
	reads_right saved
	four_seconds '40417 %s write(5, "%s", 6) = 6'
	reads_right saved
	four '40417 %s %s' 50.0 51.0 52.0 60.0
	refused 1 'it: line 1: starts with two numbers' ref=ref it=saved
	four '%s 3.3 V %s' 0 1000020 2000040 10000000
	reads_right saved,hz=1e6
}

test_json_is_read_as_json() {
	four '{ "note" : "a \\"id\\":7", "at" : { "t\\u0073_us" : %s }, %s }' 0 1000020 2000040 10000000
	sed -i -E 's/(id|sync)=/"\1" : /' saved
	reads_right saved,field=ts_us
	echo '{"ts_us": 11000000, "id": 3' >>saved
	timeline ref=ref it=saved,field=ts_us
	warned 'it: line 5: ignored malformed JSON'
}

test_large_times_keep_every_digit() {
	four 'ns=%s %s' 18000000000000000000 18000000001000020000 \
		18000000002000040000 18000000010000000000
	reads_right saved,field=ns,hz=1e9
}

test_untagged_lines_carry_a_counter_across_its_wraps() {
	lines saved 'c=0xffff00 sync=0' 'c=0x0f4154 id=1' 'c=0x1e83a8 id=2' 'c=0x989580 sync=1'
	reads_right saved,field=c,hz=1e6,bits=24
	lines ref '0.0 sync=0' '40.0 sync=1'
	lines saved 'c=0 sync=0' 'c=100' 'c=-56' 'c=44 id=1' 'c=144 sync=1'
	timeline ref=ref it=saved,field=c,hz=10,bits=8 --events
	assert_near '.events[] | select(.id) | .time_s' '[30]' 1e-6
}

test_tags_can_have_other_names() {
	sed 's/id=/seq=/; s/sync=/pps=/' clean.csv >saved
	reads_right saved,id=seq,sync=pps
	timeline --id-tag seq --sync-tag pps ref=ref,id=id,sync=sync it=saved
	assert_json '.boundaries[0].n' 2
}

test_tag_that_is_no_number_is_reported() {
	four_seconds '%s %s'
	sed -i '2a 51.5 id=3x\n51.6 id=1.5' saved
	timeline ref=ref it=saved
	warned 'it: line 3 and 1 more: ignored a tag whose value is no whole number'
}

test_line_without_its_time_is_refused() {
	four_seconds 't=%s %s'
	refused 1 'it: line 1: has a tag, but no at=' ref=ref it=saved,field=at
	refused 1 "name the time's key with field=KEY" ref=ref it=saved
	sed -i '2s/\./,/' saved
	refused 1 'it: line 2: t=51,000020 is not a number' ref=ref it=saved,field=t
}

test_dbf_log_as_text_tree_or_saved_file() {
	four '00 017000000%s 3 - 0001 ffffffffc0001000  %s' 50:000000 51:000020 52:000040 60:000000
	reads_right saved
	mkdir -p tree/dev tree/noise
	cp saved tree/dev/sprintf
	sed 's/sync/id/' saved >tree/noise/sprintf
	reads_right 'tree,only=d*'
	rm -r tree/noise
	"$DBF" save tree tree.dbf
	reads_right tree.dbf
	gzip <tree.dbf | reads_right -
}

test_dbf_text_admits_that_it_cannot_report_loss() {
	four '00 017000000%s 3 - 0001 ffffffffc0001000  %s' 50:000000 51:000020 52:000040 60:000000
	sed -i /id=1/d saved
	timeline ref=ref it=saved
	assert_missing it:1:absent
	warned 'it: its absent ids may have been overwritten: a view'
}

test_time_of_day_counts_behind_any_date_and_across_midnight() {
	for date in '' '[' '2024/03/01 ' '01.03.2024 ' 'Fri Mar  1 ' '2024 Mar 01 ' 'I0301 ' '17 '; do
		four "$date%s app: %s" 23:59:59.000000 00:00:00.000020 00:00:01.000040 00:00:09.000000
		reads_right saved
	done
	four '%s app: %s' 9:00:00,000000 9:00:01,000020 9:00:02,000040 9:00:10,000000
	reads_right saved
	four '%s;%s' 09:00:00.000000 09:00:01.000020 09:00:02.000040 09:00:10.000000
	sed -i '1i Time;Marker' saved
	reads_right saved
}

test_kernel_stamp_goes_before_the_seconds_of_syslog() {
	four_seconds 'Mar  1 10:00:00 n7 kernel: [   %s] pump: %s'
	reads_right saved
}

test_date_alone_is_no_time() {
	four '2024/03/0%s %s' 1 2 3 4
	refused 1 'field=KEY' ref=ref it=saved
}

test_perf_script_names_its_events_without_their_system() {
	four_seconds '     kworker/1:0  812/813 [001]    %s: pump:pump_irq: %s'
	reads_right saved,only=pump_irq
}

test_pipes_compressed_files_and_commas_in_paths() {
	gzip <clean.csv | reads_right -
	cp clean.csv 'run 1,final.csv'
	reads_right 'run 1,final.csv,type=csv'
}

test_cut_off_compressed_file_is_damage() {
	gzip <clean.csv | head -c -4 >saved
	run "$DBF" timeline ref=ref it=saved
	assert_status 3
	warned 'warning: it: saved: '
}

test_unusable_files_are_named() {
	refused 1 'it: nowhere: No such file' ref=ref it=nowhere
	: >saved
	refused 1 'it: saved is empty' ref=ref it=saved
	printf '\027\010Dtracing6' >saved
	refused 1 'trace-cmd report' ref=ref it=saved
	echo prose | refused 1 'it: -: not a dump' ref=ref it=-
}

run_tests
