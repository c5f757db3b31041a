# SPDX-License-Identifier: GPL-2.0
#
# build/dbf-cqe. Included by tools/Makefile.

CQE_OBJECTS := $(call objects,$(call sources,samples/cqe/analyser))

all: $(O)/dbf-cqe

# It finds libdbf.h as it would find the installed one.
$(CQE_OBJECTS) print-cppflags: TOOL_CPPFLAGS += -Itools/lib
$(O)/dbf-cqe: $(CQE_OBJECTS) $(LIBDBF)
	$(link)
