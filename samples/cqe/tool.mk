# SPDX-License-Identifier: GPL-2.0
#
# build/dbf-cqe. Included by tools/Makefile.

CQE_OBJECTS := $(call objects,$(call sources,samples/cqe/analyser))

all: $(O)/dbf-cqe

$(O)/dbf-cqe: $(CQE_OBJECTS) $(LIBCOMMON) $(LIBDBF)
	$(link)
