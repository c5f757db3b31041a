# SPDX-License-Identifier: GPL-2.0
# Each fuzz_NAME.c is a libFuzzer target; tests/fuzz/run builds and runs it.

FUZZ_SHARED := $(call objects,tests/fuzz/exercise.c)

.PRECIOUS: $(OBJ)/%.o
$(O)/fuzz_%: LDLIBS += -fsanitize=fuzzer
$(O)/fuzz_%: $(OBJ)/tests/fuzz/fuzz_%.o $(FUZZ_SHARED) $(LIBCOMMON) $(LIBDBF)
	$(link)
