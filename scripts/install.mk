# SPDX-License-Identifier: GPL-2.0
# Installing and packaging.

prefix ?= $(or $(PREFIX),/usr/local)
bindir ?= $(prefix)/bin
libdir ?= $(prefix)/lib
includedir ?= $(prefix)/include
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
docdir ?= $(datadir)/doc/dbf
dkmsdir ?= $(prefix)/src
crashdir ?= $(prefix)/lib/crash/extensions
unitdir ?= $(prefix)/lib/systemd/system
udevdir ?= $(prefix)/lib/udev
zshdir ?= $(datadir)/zsh/site-functions

INSTALL_SETTINGS = $(foreach name,DESTDIR WITHOUT prefix bindir libdir includedir \
	datadir mandir docdir dkmsdir crashdir unitdir udevdir zshdir,$(name)='$($(name))')
INSTALL_MOD_PATH ?= $(DESTDIR)
MANUAL := $(if $(filter man,$(WITHOUT)),,$(if $(shell command -v sphinx-build),manual))

.PHONY: install uninstall modules_install deb manual

# The man pages, and as text all the pages that they may cite.
manual: build/manual/index.txt

build/manual/index.txt: build/man/dbf.1
	@scripts/as-owner env $(SPHINX) -a -b text -d build/man/.doctrees Documentation $(@D)

install: tools $(MANUAL) ## all but dbf.ko, under DESTDIR and prefix
	@$(INSTALL_SETTINGS) scripts/install add

uninstall: ## remove what "make install" put there
	@$(INSTALL_SETTINGS) scripts/install remove

modules_install: ## dbf.ko for KDIR, under INSTALL_MOD_PATH or DESTDIR
	@scripts/install-module '$(KDIR)' '$(INSTALL_MOD_PATH)'

deb: ## the packages dbf-dkms and dbf-tools, in build/deb
	@scripts/setup build docs deb
	@scripts/build-deb
