#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: complete.bash FILE LINE
#
# Print what the completion in FILE offers at the end of LINE.

# shellcheck disable=SC1090,SC1091
. /usr/share/bash-completion/bash_completion && . "$1" || exit
COMP_LINE=$2 COMP_POINT=${#2}
COMP_WORDBREAKS=$' \t\n"\'><=;|&(:'
line=${2//=/ = }
read -ra COMP_WORDS <<<"${line//:/ : }"
[[ $2 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
# It works only while readline is completing.
compopt() { :; }
_dbf dbf
printf '%s\n' "${COMPREPLY[@]}"
