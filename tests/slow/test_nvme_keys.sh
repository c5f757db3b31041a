#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Linux's NVMe host and target print their keys in debug messages. Both are recorded
# while one logs in to the other, with a synthetic key.

. "$(dirname "$0")/../harness/lib.sh"

SECRET=not-a-real-key-but-32-bytes-long

# log_in RULES: leaves what `dbf save` wrote in "saved", and its messages in $out.
log_in() {
	key=$(python3 -c 'import base64, sys, zlib
key = sys.argv[1].encode()
print(base64.b64encode(key + zlib.crc32(key).to_bytes(4, "little")).decode())' $SECRET)
	"$GUEST" -k 6.12 --stock nvme_loop --stock hmac --out . --dbf-params "logs=$1" \
		--env "KEY=DHHC-1:00:$key:" "$TOP/tests/slow/record/nvme-login.sh"
	run "$DBF" show --from saved
	assert_status 0
	assert_contains "$out" 'nvmet_setup_auth: using hash'
}

in_hex() {
	printf %s $SECRET | od -An -v -w32 -tx1 | cut -c2-
}

test_file_for_support_lacks_the_key() {
	log_in '*:3'
	assert_match "$out" 'using hash .* key \[32 bytes withheld\]'
	assert_not_contains "$out" "$(in_hex)"
	assert_not grep -qF -e $SECRET -e "$key" -e "$(in_hex)" saved
}

test_key_is_there_if_asked_for() {
	log_in '*:+payload'
	assert_contains "$out" "$(in_hex)"
}

run_tests
