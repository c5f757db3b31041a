# SPDX-License-Identifier: GPL-2.0
#
# All that a driver's Kbuild needs to build against dbf:
#
#	include dbf.mk
#
# make looks for this file in /usr/local/include and /usr/include, and wherever
# "make -I DIR" says. Set before that line, or on the command line:
#
#	DBF_COMPAT=1      <asm/debug.h> is dbf's, for a driver written for s390dbf
#	DBF_DEV_DBG=1     pr_debug(), dev_dbg() and netdev_dbg() go to a log
#	DBF_DISABLE=1     compile the calls out
#	DBF_SYMVERS=FILE  dbf's Module.symvers, if it is in none of the usual places
#
# A switch is on with 1, y, m, yes, on or true, and off with 0, n, no, off, false
# or nothing.

# $(call dbf-on,SWITCH): not empty if it is on.
dbf-on = $(if $(filter-out 0 n N no off false 1 y Y m yes on true,$($1))$(word 2,$($1)), \
	$(error $1 is "$(strip $($1))", but must be 1 or 0),$(filter 1 y Y m yes on true,$($1)))
dbf-compat := $(call dbf-on,DBF_COMPAT)
dbf-dev-dbg := $(call dbf-on,DBF_DEV_DBG)
dbf-disable := $(call dbf-on,DBF_DISABLE)

dbf-here := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
# Installed, the headers have a directory of their own; in a checkout, not.
dbf-include := $(firstword $(wildcard $(dbf-here)/dbf) $(dbf-here))
# In a kernel's tree, as lib/dbf/include, CONFIG_DBF says whether there is a dbf.
dbf-in-tree := $(wildcard $(dbf-here)/../Kconfig)

subdir-ccflags-y += -I$(dbf-include) $(if $(dbf-in-tree),,-DDBF_OUT_OF_TREE)
ifdef dbf-compat
NOSTDINC_FLAGS += -I$(dbf-include)/compat
endif

ifdef dbf-disable
subdir-ccflags-y += -DDBF_DISABLE
else ifeq ($(if $(dbf-in-tree),$(CONFIG_DBF),y),)
# <linux/dbf.h> compiles the calls out, and debug messages stay the kernel's.
else ifneq ($(filter %/Makefile.modpost,$(MAKEFILE_LIST)),)

# Only modpost needs the symbols, and it refuses to be told of them twice.
dbf-known := $(shell grep -lsw dbf_register /dev/null $(KBUILD_EXTRA_SYMBOLS) \
	$(objtree)/Module.symvers)
dbf-version := $(shell sed -n 's/.*DBF_VERSION "\(.*\)"/\1/p' \
	$(dbf-include)/uapi/dbf_version.h)
dbf-in-dkms := dbf/$(dbf-version)/$(KERNELRELEASE)/*/module/Module.symvers

# The DKMS tree that this build runs in, the system's, "make modules_install",
# and a checkout built with plain kbuild.
DBF_SYMVERS ?= $(firstword $(wildcard \
	$(KBUILD_EXTMOD)/../../../$(dbf-in-dkms) /var/lib/dkms/$(dbf-in-dkms) \
	$(MODLIB)/updates/dbf.symvers $(dbf-here)/../Module.symvers))

ifeq ($(dbf-known),)
ifeq ($(DBF_SYMVERS),)
$(warning dbf $(dbf-version) is not built for Linux $(KERNELRELEASE): run \
	"dkms install dbf/$(dbf-version) -k $(KERNELRELEASE)", or set DBF_SYMVERS)
endif
override KBUILD_EXTRA_SYMBOLS += $(DBF_SYMVERS)
endif

else ifdef dbf-dev-dbg
NOSTDINC_FLAGS += -I$(dbf-include)/dev_dbg

# Some drivers leave their messages out unless they see CONFIG_DYNAMIC_DEBUG. They
# are shown it, but not where it would call into dynamic debug, or change a
# structure that code built without it may share.
ifeq ($(CONFIG_DYNAMIC_DEBUG)$(filter %/Makefile.clean,$(MAKEFILE_LIST)),)
dbf-sources := --include='*.[ch]' $(sort $(wildcard $(src) $(srctree)/$(src)))
dbf-testing := $(shell grep -rlsw CONFIG_DYNAMIC_DEBUG $(dbf-sources))
ifneq ($(dbf-testing),)
dbf-unfit := $(sort $(shell grep -rlsE \
	'DYNAMIC_DEBUG_(METADATA|BRANCH)|_dynamic_func_call|acpi_handle_debug' \
	$(dbf-sources); awk 'FNR == 1 || /^}/ { inside = 0 } /^struct .*\{/ { inside = 1 } \
	inside && FILENAME ~ /h$$/ && /CONFIG_DYNAMIC_DEBUG/ { print FILENAME }' $(dbf-testing)))
ifeq ($(dbf-unfit),)
subdir-ccflags-y += -DDBF_AS_DYNAMIC_DEBUG
else
$(warning DBF_DEV_DBG: messages under "ifdef CONFIG_DYNAMIC_DEBUG" stay out, \
	since $(notdir $(dbf-unfit)) needs the real one)
endif
endif
endif
endif
