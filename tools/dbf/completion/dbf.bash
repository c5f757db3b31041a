# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154  # cur and the rest are bash-completion's
#
# bash completion for dbf. Commands and options come from its --help.

# Offer the lines of standard input. Not "compgen -W", which would expand them:
# the names in a dump are not to be trusted.
_dbf_offer() {
	local line
	while IFS= read -r line; do
		printf -v line %q "$line"
		[[ $line != "$cur"* ]] || COMPREPLY+=("$line")
	done
}

_dbf_commands() {
	"$dbf" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

_dbf_option_lines() {
	"$dbf" "${words[1]}" --help 2>/dev/null | grep '^  -'
}

_dbf_takes_value() {
	[[ $1 =~ ^-[a-zA-Z-]+$ ]] &&
		_dbf_option_lines | grep -qE -e " $1(, --[a-z-]+)? [a-zA-Z]"
}

# Those of the source on the command line, if it answers at once.
_dbf_logs() {
	local from=() i
	for ((i = 2; i < ${#words[@]}; i++)); do
		case ${words[i]} in
		--from) from+=(--from "${words[i + 1]/#\~/$HOME}") ;;
		--incident) from+=(--incident "${words[i + 1]}") ;;
		--from=* | --incident=* | --previous) from+=("${words[i]}") ;;
		esac
	done
	timeout 2 "$dbf" list "${from[@]}" --format json </dev/null 2>/dev/null |
		sed -n 's/^{"log": *"\([^"\\]*\)".*/\1/p'
}

_dbf_values() {
	case $1 in
	--format)
		_dbf_option_lines | grep -e --format |
			grep -owE 'text|short|s390dbf|json|csv|perfetto|journal'
		;;
	--view) printf '%s\n' hex_ascii sprintf fields ascii ebcdic hex ;;
	--clock) printf '%s\n' real local boot ;;
	--context) printf '%s\n' task softirq hardirq nmi ;;
	--level) printf '%s\n' {0..6} ;;
	--log) _dbf_logs ;;
	--color) printf '%s\n' always never auto ;;
	--since | --until) printf '%s\n' now today yesterday ;;
	--incident)
		echo last
		timeout 2 "$dbf" incidents --format json </dev/null 2>/dev/null |
			sed -n 's/^{"number":"\([d0-9]*\)".*/\1/p'
		;;
	esac
}

_dbf_arguments() {
	case ${words[1]},$cword in
	help,2) _dbf_offer < <(_dbf_commands) ;;
	level,3) _dbf_offer < <(printf '%s\n' {0..6} off) ;;
	keep-first,3 | per-cpu,3) _dbf_offer < <(printf '%s\n' on off) ;;
	list,* | show,* | stop,* | start,*) _dbf_offer < <(_dbf_logs) ;;
	level,2 | pages,2 | flush,2 | discard,2 | keep-first,2 | per-cpu,2) _dbf_offer < <(_dbf_logs) ;;
	extract,* | save,*) _filedir ;;
	record,*) _dbf_offer < <(cut -d ' ' -f 1 /proc/modules 2>/dev/null) ;;
	incidents,*) _filedir -d ;;
	timeline,*) [[ $cur != *=* ]] || { cur=${cur#*=} && _filedir; } ;;
	esac
}

_dbf() {
	local cur prev words cword split dbf=${1/#\~/$HOME}
	_init_completion -s -n : || return

	if ((cword == 1)) && [[ $cur == -* ]]; then
		_dbf_offer < <(printf '%s\n' --help --version)
	elif ((cword == 1)); then
		_dbf_offer < <(_dbf_commands)
	elif [[ $prev == --from || $prev == --position || $prev == --config ]]; then
		_filedir
	elif [[ $prev == --store || $prev == --hooks ]]; then
		_filedir -d
	elif [[ $split == true ]] || _dbf_takes_value "$prev"; then
		_dbf_offer < <(_dbf_values "$prev")
	elif [[ $cur == -* ]]; then
		_dbf_offer < <(_dbf_option_lines | sed 's/^  //; s/  .*//' |
			grep -oE -e '--[a-z-]+'; echo --help)
	else
		_dbf_arguments
	fi
	# Readline replaces only what follows the last colon of a name.
	[[ $COMP_WORDBREAKS != *:* ]] || COMPREPLY=("${COMPREPLY[@]#"${cur%"${cur##*:}"}"}")
}

complete -F _dbf dbf
