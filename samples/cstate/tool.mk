# SPDX-License-Identifier: GPL-2.0
#
# build/dbf-cstate. Included by tools/Makefile.

CSTATE_OBJECTS := $(call objects,$(call sources,samples/cstate/analyser))

# trace-cmd.h includes its neighbours' headers without their directories.
TRACECMD_FLAGS := $(patsubst -I%,-isystem %,$(shell \
	$(or $(PKG_CONFIG),pkg-config) --cflags libtracecmd 2>/dev/null))
TRACECMD_LIBS := -ltracecmd -ltracefs -ltraceevent

$(eval $(call optional,gsl,HAVE_GSL,gsl/gsl_rng.h,-lgsl -lgslcblas -lm,CSTATE_LIBS))
ifneq ($(if $(filter tracecmd,$(WITHOUT)),,$(call have,trace-cmd.h,-D_GNU_SOURCE $(TRACECMD_FLAGS) $(TRACECMD_LIBS))),)
FEATURES += -DHAVE_LIBTRACECMD $(TRACECMD_FLAGS)
CSTATE_LIBS += $(TRACECMD_LIBS)
else
CSTATE_NOTE := dbf-cstate cannot import .dat files: it needs libtracecmd-dev
endif

ifeq ($(filter -DHAVE_GSL,$(FEATURES)),)
CSTATE_NOTE := left out dbf-cstate: it needs libgsl-dev
else ifeq ($(filter -DHAVE_LIBCSV,$(FEATURES)),)
CSTATE_NOTE := left out dbf-cstate: it needs libcsv-dev
else
all: $(O)/dbf-cstate
endif

$(O)/dbf-cstate: LDLIBS += $(CSTATE_LIBS)
$(O)/dbf-cstate: $(CSTATE_OBJECTS) $(LIBCOMMON) $(LIBDBF)
	$(link)

ifdef CSTATE_NOTE
.PHONY: cstate-note
all: cstate-note
cstate-note:
	@echo 'note: $(CSTATE_NOTE)' >&2
endif
