# SPDX-License-Identifier: GPL-2.0
# The fuzzers of dumps get their seeds with their build.

$(O)/fuzz_dump: | $(O)/seeds/dump
$(O)/fuzz_flattened: | $(O)/seeds/flattened
$(O)/fuzz_message: | $(O)/seeds/message
$(O)/fuzz_s390: | $(O)/seeds/s390

$(O)/seeds/%: tests/harness/dump/make-seeds $(wildcard tests/harness/dump/*.py tests/harness/dump/fixtures/*/*.gz)
	$(call say,GEN)
	$(Q)rm -rf $@ $@.new && $< $* $@.new && mv $@.new $@
