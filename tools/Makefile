# SPDX-License-Identifier: GPL-2.0-or-later
#
# libdbf, the dbf command and the samples' analysers. From the top directory:
#
#   make -f tools/Makefile [all|static] [O=DIR] [CC=COMPILER] [WITHOUT='...']
#
# An optional library is used if a program links against it, so one set of
# rules serves static, musl and cross builds. WITHOUT leaves some out by name.

ifeq ($(wildcard tools/Makefile),)
.PHONY: all static
all static:
	$(MAKE) -C .. -f tools/Makefile $@
else

O ?= build
OBJ ?= $(O)/obj
CFLAGS ?= -O2 -g
WERROR ?= -Werror
SONAME := libdbf.so.1

ifdef CROSS_COMPILE
ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
endif

Q := $(if $(filter 1,$(V)),,@)
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
say = $(if $(SILENT),,$(if $(Q),@printf '  %-4s %s\n' $1 $@))

# $(call have,HEADER,LIBS): "y" if a program with both links. A sanitizer would
# only make that slow.
have = $(shell mkdir -p $(OBJ) && echo 'int main(void) { return 0; }' | \
	$(CC) $(CPPFLAGS) $(filter-out -fsanitize=%,$(CFLAGS)) $(LDFLAGS) $(STATIC) \
	-include stdio.h -include $1 -x c - -o $(OBJ)/probe.$$$$ $2 2>/dev/null && \
	rm $(OBJ)/probe.$$$$ && echo y)

# $(call optional,NAME,MACRO,HEADER,LIBS,LIST): define MACRO and add to LIST.
define optional
ifeq ($$(if $$(filter $1,$$(WITHOUT)),,$$(call have,$3,$4)),y)
FEATURES += -D$2
$5 += $4
endif
endef

# A static library does not name those that it needs. Of libarchive's, the
# readers of tar and zip take these.
ARCHIVE_LIBS := -larchive $(if $(STATIC),-lnettle -lbz2 -llzma -lzstd -lz)
SNAPPY_LIBS := -lsnappy $(if $(STATIC),-lstdc++)

$(eval $(call optional,archive,HAVE_LIBARCHIVE,archive.h,$(ARCHIVE_LIBS),LIBDBF_LIBS))
$(eval $(call optional,zlib,HAVE_ZLIB,zlib.h,-lz,LIBDBF_LIBS))
$(eval $(call optional,bzip2,HAVE_BZIP2,bzlib.h,-lbz2,LIBDBF_LIBS))
$(eval $(call optional,lzma,HAVE_LZMA,lzma.h,-llzma,LIBDBF_LIBS))
$(eval $(call optional,zstd,HAVE_ZSTD,zstd.h,-lzstd,LIBDBF_LIBS))
$(eval $(call optional,lzo,HAVE_LZO,lzo/lzo1x.h,-llzo2,LIBDBF_LIBS))
$(eval $(call optional,snappy,HAVE_SNAPPY,snappy-c.h,$(SNAPPY_LIBS),LIBDBF_LIBS))
$(eval $(call optional,json,HAVE_JSON_C,json-c/json.h,-ljson-c,LIBDBF_LIBS))
$(eval $(call optional,csv,HAVE_LIBCSV,csv.h,-lcsv,COMMON_LIBS))
$(eval $(call optional,systemd,HAVE_LIBSYSTEMD,systemd/sd-journal.h,-lsystemd,COMMON_LIBS))
COMMON_LIBS += -lm

TOOL_CPPFLAGS = -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 \
	-Itools -Iinclude -Ikernel $(FEATURES) $(CPPFLAGS)
TOOL_CFLAGS = -Wall -Wextra -Wmissing-prototypes $(WERROR) -fPIC \
	-fno-semantic-interposition $(CFLAGS)

SETTINGS := $(subst ',,$(CC) $(TOOL_CPPFLAGS) $(TOOL_CFLAGS) $(LDFLAGS))

# The static build takes the objects of the other, if it would make the same.
ifdef SHARE
ifeq ($(SETTINGS),$(shell cat $(SHARE)/settings 2>/dev/null))
override OBJ := $(SHARE)
endif
endif

# $(call objects,SOURCES)
objects = $(patsubst %.c,$(OBJ)/%.o,$1)
sources = $(sort $(wildcard $1/*.c $1/*/*.c $1/*/*/*.c))

COMMON_OBJECTS := $(call objects,$(call sources,tools/cli))
LIB_OBJECTS := $(call objects,$(foreach dir,tools/lib tools/util kernel/codec, \
	$(call sources,$(dir))))
DBF_OBJECTS := $(call objects,$(call sources,tools/dbf) $(call sources,tools/timeline))

# A program names its objects and these archives as prerequisites, and has
# $(link) as its recipe; further libraries go into its own LDLIBS.
LIBDBF := $(O)/libdbf.a
LIBCOMMON := $(OBJ)/libcommon.a
define link
$(call say,LD)
$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(STATIC) -o $@ $(filter %.o,$^) \
	$(filter %.a,$^) $(LDLIBS) $(LIBDBF_LIBS) $(COMMON_LIBS)
endef

.PHONY: all static print-cppflags print-libs FORCE
.DELETE_ON_ERROR:

all: $(O)/dbf $(LIBDBF) $(O)/libdbf.so

static: | $(filter all,$(MAKECMDGOALS))
	$(Q)$(MAKE) --no-print-directory -f tools/Makefile O=$(O)/static \
		OBJ=$(O)/static/obj SHARE=$(OBJ) STATIC=-static $(O)/static/dbf

print-cppflags:
	@echo $(TOOL_CPPFLAGS)

print-libs:
	@echo $(LIBDBF_LIBS)

$(O)/dbf: $(DBF_OBJECTS) $(LIBCOMMON) $(LIBDBF)
	$(link)

$(LIBDBF): $(LIB_OBJECTS)
$(LIBCOMMON): $(COMMON_OBJECTS)
$(LIBDBF) $(LIBCOMMON):
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) rcs $@ $^

$(O)/$(SONAME): $(LIB_OBJECTS) tools/lib/libdbf.map
	$(call say,LD)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) \
		-Wl,--version-script=tools/lib/libdbf.map -o $@ \
		$(LIB_OBJECTS) $(LIBDBF_LIBS)

$(O)/libdbf.so: $(O)/$(SONAME)
	$(Q)ln -sf $(SONAME) $@

# Touched only when the compiler, its flags or the libraries found change.
$(OBJ)/settings: FORCE
	@mkdir -p $(@D)
	@echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' >$@

$(OBJ)/%.o: %.c $(OBJ)/settings
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(TOOL_CFLAGS) -MMD -MP -c -o $@ $<

# Each of these adds its programs to "all", or has targets of its own.
include $(wildcard samples/*/tool.mk tools/*/tool.mk tests/*/tool.mk)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)

endif
