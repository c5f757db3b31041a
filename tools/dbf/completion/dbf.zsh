#compdef dbf
# SPDX-License-Identifier: GPL-2.0-or-later
#
# zsh completion for dbf. Commands and options come from its --help.

local dbf=${~words[1]}

_dbf_commands() {
	local -a commands
	commands=(${(f)"$($dbf --help |
		sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\)  */\1:/p')"})
	_describe command commands
}

# Those of the source on the command line, if it answers at once.
_dbf_logs() {
	local from=${(Q)opt_args[--from]/#\~/$HOME} expl
	local -a logs
	logs=(${(f)"$(timeout 2 $dbf list ${from:+--from=$from} \
		${opt_args[--incident]:+--incident=$opt_args[--incident]} \
		${(k)opt_args[--previous]} --format json </dev/null 2>/dev/null |
		sed -n 's/^{"log": *"\([^"\\]*\)".*/\1/p')"})
	_wanted logs expl log compadd -a logs
}

_dbf_incidents() {
	local expl
	local -a numbers
	numbers=(last ${(f)"$(timeout 2 $dbf incidents --format json </dev/null 2>/dev/null |
		sed -n 's/^{"number":"\([d0-9]*\)".*/\1/p')"})
	_wanted incidents expl incident compadd -a numbers
}

_dbf_timeline_source() {
	if compset -P 1 '*='; then _files; else _message NAME=PATH; fi
}

# Add to $specs the option in a line such as "  -n, --tail N   the last N".
_dbf_add_option() {
	setopt local_options extended_glob
	local line=${1#  } action=' ' option again
	local head=${line%%  *} text=${${line#*  }## #}
	local -a formats=(text short s390dbf json csv perfetto journal) said=(${=text//,})

	case $head in
	--from* | --position* | --config*) action=_files ;;
	--store* | --hooks*) action='_files -/' ;;
	--incident*) action=_dbf_incidents ;;
	--color*) action='(always never auto)' ;;
	--since* | --until*) action='(now today yesterday)' ;;
	--format*) formats=(${formats:*said}) && action="($formats)" ;;
	--view*) action='(hex_ascii sprintf fields ascii ebcdic hex)' ;;
	--clock*) action='(real local boot)' ;;
	--context*) action='(task softirq hardirq nmi)' ;;
	--level*) action='(0 1 2 3 4 5 6)' ;;
	--log*) action=_dbf_logs ;;
	esac
	[[ $head != --(from|where|context|caller|log|only|except)\ * ]] || again='*'
	text=${text//(#m)[\[\]:]/\\$MATCH}
	for option in ${(M)${=${head%\[*}//,}:#-*}; do
		case $head in
		*\[=*) specs+=("$option=-[$text]::value:$action") ;;
		*\ [^-]*) specs+=("$again$option${${(M)option:#--*}:+=}[$text]:${head##* }:$action") ;;
		*) specs+=("${option}[$text]") ;;
		esac
	done
}

_dbf_command() {
	local -a specs=('--help[explain this command]')
	local entry

	for entry in ${(f)"$($dbf $words[1] --help 2>/dev/null | grep '^  -')"}; do
		_dbf_add_option $entry
	done
	case $words[1] in
	help) specs+=(':command:_dbf_commands') ;;
	list | show | stop | start) specs+=('*:log:_dbf_logs') ;;
	level) specs+=(':log:_dbf_logs' ':level:(0 1 2 3 4 5 6 off)') ;;
	pages | flush) specs+=(':log:_dbf_logs' ':number: ') ;;
	discard) specs+=(':log:_dbf_logs') ;;
	record) specs+=('*:module:($(cut -d " " -f 1 /proc/modules 2>/dev/null))') ;;
	incidents) specs+=('*:directory:_files -/') ;;
	keep-first | per-cpu) specs+=(':log:_dbf_logs' ':state:(on off)') ;;
	extract | save) specs+=('*:file:_files') ;;
	timeline) specs+=('*:source:_dbf_timeline_source') ;;
	esac
	_arguments -S : $specs
}

_arguments -A '-*' : '(- *)--help[list the commands]' '(- *)--version[print the version]' \
	':command:_dbf_commands' '*::argument:_dbf_command'
