#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf-cstate compare. The figures for the synthetic table are SciPy's.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/analysers.sh"

RUNS=$TOP/tests/tools/fixtures/cstate/synthetic-runs.csv

compare() {
	run "$CSTATE" compare --format json "$@"
}

setup_file() {
	need_cstate
	"$CSTATE" compare --format json "$RUNS" >reference.json
}

# rows GOVERNOR METRIC...: rows without flags or residencies.
rows() {
	governor=$1
	shift
	for metric; do echo "2024-03-01T08:00:00Z, $governor, $metric, , {}"; done
}

# Standard input is the synthetic table in another form.
assert_same_result() {
	cat >saved.csv
	assert_not cmp -s saved.csv "$RUNS"
	compare saved.csv
	assert_status 0
	assert_same "$OUT" "$FILE_SCRATCH/reference.json"
}

# assert_refused SED-SCRIPT MESSAGE
assert_refused() {
	sed "$1" "$RUNS" >bad.csv
	compare bad.csv
	assert_status 1
	assert_contains "$err" "bad.csv: $2"
	assert_eq "$out" ""
}

# answer START: the numbers on that line of the case's answers.
answer() {
	sed -n "s/C2//; s/^$1//p" "$CASES/governors/expected.txt" |
		grep -oE '[0-9]+(\.[0-9]+)?'
}

# shellcheck disable=SC2046  # one word a number
test_shared_case_matches_scipy() {
	compare "$CASES/governors/runs.csv"
	assert_status 0
	assert_eq "$err" ""
	for index in 0 1; do
		group=".groups[$index]"
		set -- $(answer "$(jq -r "${group}.name" "$OUT"):")
		assert_json "$group | [.n, .outliers]" "[$1,$2]"
		assert_near "${group}.rate" "$3" 0.05
		assert_near "${group}.ci[0]" "$4" 1
		assert_near "${group}.ci[1]" "$5" 1
		assert_near "${group}.mean" "$6" 0.0005
		assert_near "${group}.median" "$7" 0.0005
	done
	set -- $(answer difference:)
	assert_near .difference.value "$1" 0.05
	assert_near '.difference.ci[0]' "$2" 1
	assert_near '.difference.ci[1]' "$3" 1
	set -- $(answer "risk ratio:")
	assert_near .risk_ratio.value "$1" 0.005
	assert_near '.risk_ratio.ci[0]' "$2" "$2 / 10"
	assert_near '.risk_ratio.ci[1]' "$3" "$3 / 10"
	set -- $(answer mann-whitney:)
	assert_near .mann_whitney.u "$1" 0
	assert_near .mann_whitney.p "$2" 0.000005
	assert_near .deep_state.correlation "$(answer point-biserial)" 0.00005
}

test_groups_have_their_counts_rates_and_centres() {
	compare "$RUNS"
	assert_json '[.groups[] | [.name, .n, .outliers, .rate, .median]]' \
		'[["powersave",12,3,25,5.775],["performance",10,1,10,5.6]]'
	assert_near '.groups[0].mean' 5.9958333 1e-6
	assert_json '[.difference.value, .risk_ratio.value]' '[15,2.5]'
}

test_rate_intervals_are_the_binomial_percentiles() {
	compare "$RUNS"
	assert_json '[.groups[].ci]' '[[0,50],[0,30]]'
}

test_mann_whitney_is_corrected_for_ties_and_continuity() {
	compare "$RUNS"
	assert_json .mann_whitney.u 92
	assert_near .mann_whitney.p 0.0366114343 1e-9
}

test_resamples_with_an_empty_cell_are_counted_and_left_out() {
	compare "$RUNS"
	# 1 - (1 - 0.75^12) (1 - 0.9^10) of them, within four standard errors.
	assert_near .risk_ratio.resamples_left_out 3693 200
	assert_json '.risk_ratio.ci | .[0] > 0 and .[1] < 10' true
	assert_contains "$err" "resamples have an empty cell"
}

test_outliers_are_related_to_the_deepest_state() {
	compare "$RUNS"
	assert_json .deep_state.name C6
	assert_near .deep_state.correlation 0.65709503 1e-7
	assert_near .deep_state.logistic_slope 0.23521572 1e-6
	compare --deep c1 "$RUNS"
	assert_near .deep_state.correlation -0.65709503 1e-7
	compare --deep C7 "$RUNS"
	assert_status 1
	assert_contains "$err" "no run has a state called C7"
}

test_deepest_state_goes_by_number_then_place_and_must_be_in_use() {
	for case in 'C10=5%,C2=95%:C10' 'POLL=1%,C1=9%,C1E=90%,C6=0%:C1E' \
		'WFI=40%,cpu-sleep=60%:cpu-sleep'; do
		{ rows a 1 && rows b 2; } | sed "s/{}/{${case%:*}}/" >runs.csv
		compare runs.csv
		assert_json .deep_state.name "${case#*:}"
	done
}

test_slope_does_not_exist_when_residency_parts_the_outliers() {
	sed '/, 1, /s/{.*}/{C1=1%,C6=99%}/' "$RUNS" >runs.csv
	compare runs.csv
	assert_json '.deep_state | [.correlation > 0, .logistic_slope]' '[true,null]'
}

test_runs_needed_are_for_three_points() {
	compare "$RUNS"
	assert_json '[.groups[].runs_needed, .difference.runs_needed]' '[801,385,1185]'
}

test_seed_decides_the_resamples() {
	compare --seed 1 "$RUNS"
	assert_same "$OUT" "$FILE_SCRATCH/reference.json"
	compare --seed 2 "$RUNS"
	assert_ne "$(jq .risk_ratio "$OUT")" \
		"$(jq .risk_ratio "$FILE_SCRATCH/reference.json")"
}

test_outlier_is_measured_from_the_median_and_lies_over_the_fence() {
	# Median 0.3, IQR 0.2: the fence is at 0.6. Tukey's would be at 0.7.
	{ rows on 0.1 0.2 0.3 0.4 0.6 && rows over 0.1 0.2 0.3 0.4 0.61; } >runs.csv
	compare runs.csv
	assert_json '[.groups[].outliers]' '[0,1]'
}

test_figures_that_do_not_exist_are_null() {
	{ rows a 2 2 2 && rows b 2; } >runs.csv
	compare --plot plot.svg runs.csv
	assert_status 0
	assert_json '[.risk_ratio.value, .risk_ratio.ci, .mann_whitney.p, .deep_state.name]' \
		'[null,[null,null],1,null]'
	assert_contains "$err" "a has no outlier"
	assert_no_match "$(cat plot.svg)" 'nan|inf'
}

test_warns_under_fifty_runs_a_group() {
	# shellcheck disable=SC2046  # one word a metric
	{ rows few $(seq 49) && rows enough $(seq 50); } >runs.csv
	compare runs.csv
	assert_contains "$err" "few has only 49 of the 50 runs"
	assert_not_contains "$err" "enough has only"
}

test_stored_flags_that_disagree_are_reported_and_not_used() {
	sed '4s/, 0, /, 1, /; 5s/, 0, /, 1, /' "$RUNS" >runs.csv
	compare runs.csv
	assert_json '[.flag_mismatches, .groups[].outliers]' '[2,3,1]'
	assert_contains "$err" "disagree with the rule in 2 of the rows, first on line 4"
}

test_flagged_runs_are_left_out_by_count() {
	cat "$RUNS" - >runs.csv <<-EOF
		2024-03-01T09:00:00Z, powersave, 99, 0, {C1=100%}, , lost events
		2024-03-01T09:01:00Z, powersave, 99, 0, {}, gzip,"Lost
		Events"
		2024-03-01T09:02:00Z, , 99, 0, {C1=100%}
		2024-03-01T09:03:00Z, performance, 99, 0, {}, gzip, governor change
	EOF
	compare runs.csv
	assert_json '[.excluded, .groups[].n]' '[4,12,10]'
	assert_json '[.exclusions[] | "\(.count) \(.reason)"]' \
		'["2 lost events","1 no governor","1 governor change"]'
}

test_id_picks_one_benchmark() {
	{
		sed '1!s/$/, gzip/' "$RUNS"
		rows powersave 100 200 | sed 's/$/, xz/'
	} >runs.csv
	compare runs.csv
	assert_contains "$err" "several benchmarks (gzip, xz) are pooled"
	compare --id gzip runs.csv
	assert_same "$OUT" "$FILE_SCRATCH/reference.json"
}

test_governors_picks_the_pair_and_its_order() {
	{ cat "$RUNS" && rows schedutil 5 6; } >runs.csv
	compare runs.csv
	assert_contains "$err" "of 3 governors, powersave is set against performance"
	compare --governors performance,powersave runs.csv
	assert_json '[.groups[].name, .difference.value, .mann_whitney.u]' \
		'["performance","powersave","schedutil",-15,28]'
	compare --governors powersave,ondemand runs.csv
	assert_status 1
	assert_contains "$err" "no usable runs under ondemand"
}

test_one_governor_is_nothing_to_compare() {
	grep -v performance "$RUNS" >runs.csv
	compare runs.csv
	assert_status 1
	assert_contains "$err" "all usable runs are under powersave"
}

test_text_report_has_the_figures() {
	run "$CSTATE" compare "$RUNS"
	assert_match "$out" '^powersave +12 +3 +25.0% +0.0 to +50.0 +5.996 +5.775$'
	assert_contains "$out" "U = 92.0, p = 0.0366"
	assert_contains "$out" "resamples with an empty cell"
	assert_contains "$out" "These runs show no difference"
}

test_plot_is_xml_with_every_run_and_interval() {
	need_command python3
	sed 's/powersave/a<b\&c/' "$RUNS" >runs.csv
	compare --plot plot.svg runs.csv
	assert_status 0
	python3 -c 'import xml.dom.minidom as x; x.parse("plot.svg")'
	assert_eq "$(grep -c 'class="run"' plot.svg)" 18
	assert_eq "$(grep -c 'class="outlier"' plot.svg)" 4
	assert_eq "$(grep -c 'class="estimate"' plot.svg)" 4
}

test_plot_never_overwrites_the_table_and_reports_a_full_disk() {
	cp "$RUNS" runs.csv
	compare --plot ./runs.csv runs.csv
	assert_status 2
	assert_same runs.csv "$RUNS"
	compare --plot /dev/full runs.csv
	assert_status 1
	assert_contains "$err" "No space left"
}

test_reads_semicolons_and_decimal_commas() {
	sed 's/, /;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/; s/\([0-9]\)%/\1,0 %/g' "$RUNS" |
		assert_same_result
}

test_reads_braces_that_are_quoted_or_split_over_cells() {
	sed 's/{.*}/"&"/' "$RUNS" | assert_same_result
	sed 's/, */;/g' "$RUNS" | assert_same_result
}

test_reads_a_title_empty_rows_bom_and_crlf() {
	{
		printf '\357\273\277Runs of March, lab 2\n\n'
		sed '5s/$/\n,,,,\n/' "$RUNS"
	} | sed 's/$/\r/' | assert_same_result
}

test_reads_a_subtitle_and_units_below_the_header() {
	sed '1s/$/\nWeek 9,,,,\n,,s,-,%/' "$RUNS" | assert_same_result
	assert_contains "$(cat "$ERR")" "line 3: skipped as a title"
}

test_reads_other_letter_case() {
	sed '1~3s/.*/\U&/; s/, 1, /, TRUE, /' "$RUNS" | assert_same_result
}

test_reads_columns_by_name_or_without_a_header_by_place() {
	awk -F', ' '{ print $5 "\t" $3 "\t" $1 "\t" $4 "\t" $2 }' "$RUNS" |
		assert_same_result
	sed 1d "$RUNS" | assert_same_result
}

test_reads_two_tables_joined() {
	sed '1h; 9G' "$RUNS" | assert_same_result
}

test_bad_cell_is_named_with_its_line_and_cause() {
	assert_refused '4s/5.8/fast/' "line 4: the metric 'fast' is not a plain number"
	assert_refused '4s/5.8/-5.8/' "line 4: the metric '-5.8' is negative"
	assert_refused '4s/5.8/5,8/' "line 4: the outlier flag '8' is not 0 or 1"
	assert_refused '4s/5.8/5,1/' "line 4: the residencies '0' are not of the form"
	assert_refused '4s/}//' "line 4: the residencies '{C1=28%,C6=72%'"
	assert_refused '4s/72%/720%/' "line 4: the residencies"
	assert_refused '4s/8, 0.*//' "line 4: the row that starts"
	assert_refused '4s/5.8/"1,234"/' "line 4: the metric's ',' may set off thousands"
	assert_refused '4s/power/\x07/' "line 4: the governor '\\x07save' has a control"
}

test_bad_arguments_are_usage_errors() {
	for arguments in "" "--format xml $RUNS" "--seed x $RUNS" \
		"--governors one $RUNS" "--frobnicate $RUNS"; do
		# shellcheck disable=SC2086  # one word an argument
		run "$CSTATE" compare $arguments
		assert_status 2
	done
}

run_tests
