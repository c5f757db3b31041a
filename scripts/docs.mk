# SPDX-License-Identifier: GPL-2.0
# The manual and the man pages, both from Documentation/.

SPHINX := PYTHONDONTWRITEBYTECODE=1 sphinx-build -q
MANUAL_SOURCES := $(wildcard Documentation/*/*.rst Documentation/*.py \
	Documentation/*/*.py include/*/*.h tools/lib/*.h tools/lib/*/*.h)

.PHONY: docs man

# From nothing each time: Sphinx warns only of the pages that it reads anew.
docs: ## the manual, in build/docs/index.html; a warning is an error
	@scripts/setup docs
	@rm -rf build/docs
	@$(SPHINX) -W --keep-going -b html Documentation build/docs
	@echo 'The manual is in build/docs/index.html'

man: build/man/dbf.1 ## the man pages, in build/man

build/man/dbf.1: $(MANUAL_SOURCES)
	@command -v sphinx-build >/dev/null || scripts/setup docs
	@scripts/as-owner env $(SPHINX) -E -b man Documentation $(@D)
