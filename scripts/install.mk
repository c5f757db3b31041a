# SPDX-License-Identifier: GPL-2.0
# Installing and packaging.

prefix ?= $(or $(PREFIX),/usr/local)
bindir ?= $(prefix)/bin
libdir ?= $(prefix)/lib
includedir ?= $(prefix)/include
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
dkmsdir ?= $(prefix)/src
crashdir ?= $(prefix)/lib/crash/extensions
unitdir ?= $(prefix)/lib/systemd/system
zshdir ?= $(datadir)/zsh/site-functions

INSTALL_SETTINGS = $(foreach name,DESTDIR WITHOUT prefix bindir libdir includedir \
	datadir mandir dkmsdir crashdir unitdir zshdir,$(name)='$($(name))')
INSTALL_MOD_PATH ?= $(DESTDIR)
MAN_PAGES := $(if $(filter man,$(WITHOUT)),,$(if $(shell command -v sphinx-build),man))

.PHONY: install uninstall modules_install deb

install: tools $(MAN_PAGES) ## all but dbf.ko, under DESTDIR and prefix
	@$(INSTALL_SETTINGS) scripts/install add

uninstall: ## remove what "make install" put there
	@$(INSTALL_SETTINGS) scripts/install remove

modules_install: ## dbf.ko for KDIR, under INSTALL_MOD_PATH or DESTDIR
	@scripts/install-module '$(KDIR)' '$(INSTALL_MOD_PATH)'

deb: ## the packages dbf-dkms and dbf-tools, in build/deb
	@scripts/setup build docs deb
	@scripts/build-deb
