#!/usr/bin/env zsh
# SPDX-License-Identifier: GPL-2.0
# usage: complete.zsh FILE LINE
#
# Print what the completion in FILE offers at the end of LINE. zsh completes only
# on a terminal, so this types the line into a second shell.

mkdir -p functions
cp $1 functions/_dbf
: >offered
cat >rc <<'END'
fpath=($PWD/functions $fpath)
autoload -U compinit && compinit -u -d $PWD/dump
compadd() {
	local -a matches
	# With these options, it only filters.
	if (( ! ${@[(I)-[ODA]]} )); then
		builtin compadd -O matches "$@"
		print -rl -- $matches >>offered
	fi
	builtin compadd "$@"
}
complete-and-tell() {
	zle complete-word
	print COMPLETED
}
zle -N complete-and-tell
bindkey '^I' complete-and-tell
END

zmodload zsh/zpty
zpty shell timeout --foreground 60 zsh -f -i
zpty -w shell 'source ./rc'
zpty -wn shell "$2"$'\t'
zpty -r shell screen '*COMPLETED*' || { print -r -- $screen >&2; exit 1 }
zpty -d shell
grep . offered
exit 0
