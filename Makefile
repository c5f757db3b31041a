# SPDX-License-Identifier: GPL-2.0
# The commands for people; "make help" lists them. The kernel's build system
# reads Kbuild instead.

KDIR ?= /lib/modules/$(shell uname -r)/build
JOBS ?= $(shell nproc)

MAKEFLAGS += --no-print-directory

.PHONY: all tools static modules test clean help

all: tools

tools: ## build/dbf, libdbf and the samples' analysers
	@$(MAKE) -f tools/Makefile

static: ## the command as one static file
	@$(MAKE) -f tools/Makefile static

test: ## the tests, ending in "N passed, N failed"
	@scripts/setup build guest test
	@$(MAKE) -j$(JOBS) tools
	@tests/run

clean: ## remove build/; the kernels in the cache stay
	rm -rf build

help: ## this list
	@sed -n 's/^\([a-z_-]*\):.*## /\1|/p' $(MAKEFILE_LIST) | \
		awk -F'|' '{ printf "  %-16s %s\n", $$1, $$2 }'

include $(wildcard scripts/*.mk)
