# SPDX-License-Identifier: GPL-2.0
# The commands for people; "make help" lists them. The kernel's build system
# reads Kbuild instead.

KDIR ?= /lib/modules/$(shell uname -r)/build
JOBS ?= $(shell nproc)

# The one that takes longest comes first.
KERNELS := test 6.12 latest
ALL_KERNELS := $(KERNELS) 5.10 6.1 6.12-rt latest-rt arm64 arm64-16k i386 ppc64le \
	s390x
# Machines, each with the name of its compiler
FOREIGN := aarch64:aarch64 i386:i686 ppc64le:powerpc64le s390x:s390x
BENCHMARKS := $(if $(BENCH),$(addprefix tests/bench/bench_,$(BENCH)), \
	$(shell find tests/bench -name 'bench_*' -type f -executable 2>/dev/null | sort))

# $(call prepare,MORE PACKAGE LISTS,KERNELS): the slow steps, where their progress shows.
prepare = scripts/setup build guest docs check-driver test $1 && \
	echo $2 | xargs -n1 -P3 scripts/fetch-kernel >/dev/null && \
	$(MAKE) -s -j$(JOBS) tools && $(MAKE) -s -j$(JOBS) static

MAKEFLAGS += --no-print-directory
# The targets share files in build/. What each of them starts is still parallel.
.NOTPARALLEL:

.PHONY: all tools static modules demo test test-checkers test-all lint check-driver
.PHONY: coverage bench clean help

all: tools

tools: ## build/dbf, libdbf and the samples' analysers
	@scripts/as-owner $(MAKE) -f tools/Makefile

static: ## the command as one static file
	@scripts/as-owner $(MAKE) -f tools/Makefile static

modules: ## dbf.ko and the samples for KDIR, in build/modules/local
	@scripts/as-owner scripts/build-modules --kdir '$(KDIR)' samples

demo: ## log, read live, crash and read the dump, in a guest
	@scripts/setup build guest $(filter host,$(shell scripts/fetch-kernel --default))
	@$(MAKE) -s -j$(JOBS) tools
	@scripts/demo

test: ## the tests, ending in "N passed, N failed"
	@$(call prepare,,$(KERNELS))
	@tests/run

test-checkers: ## the guest tests under KASAN, lockdep and kmemleak
	@$(call prepare,,test)
	@tests/run -k test guest

test-all: ## all those, the slow tests, and the guest tests on every kernel
	@$(call prepare,test-all,$(ALL_KERNELS))
	@for machine in $(FOREIGN); do \
		$(MAKE) -s -j$(JOBS) -f tools/Makefile static O=build/$${machine%:*} \
			CROSS_COMPILE=$${machine#*:}-linux-gnu- || exit; \
	done
	@tests/run --slow $(addprefix -k ,$(ALL_KERNELS))

lint: ## every linter; FILES='...' picks files or directories
	@scripts/setup build guest docs check-driver lint
	@scripts/lint $(FILES)

check-driver: ## look for mistakes in the use of the API in DIR=...
	@scripts/setup check-driver
	@scripts/check-driver '$(DIR)'

coverage: ## line coverage of kernel/ and tools/lib under the tests
	@$(call prepare,,$(KERNELS))
	@scripts/coverage

bench: ## the benchmarks; BENCH='...' picks some by name
	@$(call prepare,test-all,6.12)
	@set -e; for bench in $(BENCHMARKS); do echo "== $$bench"; $$bench; done

clean: ## remove build/; the kernels in the cache stay
	rm -rf build

help: ## this list
	@sed -n 's/^\([a-z_-]*\):.*## /\1|/p' $(MAKEFILE_LIST) | \
		awk -F'|' '{ printf "  %-16s %s\n", $$1, $$2 }'

include $(wildcard scripts/*.mk)
