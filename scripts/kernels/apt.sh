# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154  # fetch-kernel sets $work and $dir
# Download and unpack packages of any Debian suite, whichever one the host runs.

KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

# host_source ERE: the first address in apt's sources whose "SUITE ADDRESS" matches.
host_source() {
	# shellcheck disable=SC2016  # apt's variables
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' \
		'Component: main' | grep -E -m1 "$1" | sed 's/.* //; s|/$||'
}

# source_list SUITE. A minimal installation does not name the security updates,
# which alone have some kernels. They are then looked for beside the mirror.
source_list() {
	local base="${1%-backports}" mirror="${DEBIAN_MIRROR:-}" security=''
	if [ -z "$mirror" ]; then
		mirror=$(host_source '^[a-z]+ .*/debian(\.list)?/$')
		security=$(host_source '^[a-z]+-security .*/debian-security(\.list)?/$')
	fi
	[ -n "$mirror" ] || die "apt's sources name no Debian mirror: set" \
		"DEBIAN_MIRROR to the address of one, or use the kernel 'host'"
	printf "deb [signed-by=$KEYRING] %s %s main\\n" "$mirror" "$base" "$mirror" "$1" \
		"${security:-${mirror%/}-security}" "$base-security" | sort -u
}

# private_apt COMMAND...: with package lists of our own, which needs no root and
# leaves the system's sources and architectures alone.
private_apt() {
	local command="$1"
	shift
	"$command" -o "APT::Architecture=$apt_arch" -o "APT::Architectures=$apt_arch" \
		-o "Dir::State::Lists=$apt_state/lists" -o "Dir::Cache=$apt_state" \
		-o Dir::Cache::pkgcache=packages.bin -o Dir::State::status=/dev/null \
		-o "Dir::State::extended_states=$apt_state/states" \
		-o "Dir::Etc::SourceList=$apt_state/sources.list" \
		-o "Dir::Etc::SourceParts=$work/none" -o Dir::Etc::Preferences=/dev/null \
		-o "Dir::Etc::PreferencesParts=$work/none" -o APT::Default-Release= \
		-o Debug::NoLocking=1 -o Acquire::Languages=none -o Acquire::Retries=3 \
		-o "APT::Sandbox::User=$(id -un)" "$@"
}

# use_suite SUITE [ARCH]: where the functions below look. Default: the host's ARCH.
use_suite() {
	command -v apt-get >/dev/null ||
		die "fetching Debian's kernels needs apt: use the kernel 'host'"
	[ -e "$KEYRING" ] || die "no $KEYRING (install debian-archive-keyring)"
	apt_suite=$1 apt_arch=${2:-$(dpkg --print-architecture)}
	apt_state=$work/$apt_suite-$apt_arch
	[ ! -d "$apt_state" ] || return 0
	mkdir -p "$apt_state/lists/partial" "$apt_state/archives/partial" "$work/none"
	source_list "$1" >"$apt_state/sources.list"
	# Not every suite has security updates for every architecture.
	private_apt apt-get -qq update >"$apt_state/log" 2>&1 || true
}

# give_up MESSAGE: the cause is often in what apt said of the package lists.
give_up() {
	cat "$apt_state/log" >&2
	die "$@"
}

# dependencies PACKAGE ERE: those of PACKAGE that match. There may be none.
dependencies() {
	local listing
	listing=$(private_apt apt-cache depends "$1") ||
		give_up "the mirror has no $1 for $apt_arch in $apt_suite"
	echo "$listing" | sed -n 's/^ *Depends: //p' | grep -E "$2" || true
}

# download PACKAGE: into $work, unless it is there.
download() {
	[ -e "$(echo "$work/$1"_*.deb)" ] ||
		(cd "$work" && private_apt apt-get -qq download "$1") >&2
}

# unpack DIRECTORY PACKAGE...
unpack() {
	local into="$1" package
	shift
	for package; do
		say "  $package"
		download "$package" || give_up "cannot download $package for $apt_arch from $apt_suite"
		dpkg-deb -x "$work/$package"_*.deb "$into"
		rm "$work/$package"_*.deb
	done
}

# add_busybox ARCH: one version for every guest, so that scripts behave alike.
add_busybox() {
	use_suite bookworm "$1"
	unpack "$work/busybox" busybox-static
	find "$work/busybox" -path '*/bin/busybox' -exec cp {} "$dir/busybox" \;
}
