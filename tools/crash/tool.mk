# SPDX-License-Identifier: GPL-2.0-or-later
#
# The extension for crash(8), where crash's header is installed. It holds its
# own libdbf and exports none of it, so that crash's symbols cannot clash.

ifndef STATIC
ifeq ($(filter crash,$(WITHOUT)),)
ifeq ($(call have,crash/defs.h,-D_DEFAULT_SOURCE -std=gnu11),y)
all: $(O)/crash/dbf.so
endif
endif
endif

$(O)/crash/dbf.so: LDLIBS += -shared -Wl,--exclude-libs,ALL
$(O)/crash/dbf.so: $(call objects,$(wildcard tools/crash/*.c)) $(LIBDBF)
	@mkdir -p $(@D)
	$(link)
