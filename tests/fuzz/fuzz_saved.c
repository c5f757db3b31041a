// SPDX-License-Identifier: GPL-2.0
/*
 * Saved files: as they are, and with their checksums put right, since few
 * mutations would get past those.
 *
 * Seeds: tests/tools/fixtures/reader/saved-v1.dbf
 * Seeds: tests/tools/fixtures/reader/saved-v2.dbf
 * Seeds: tests/fuzz/fixtures/nul-in-a-name.dbf
 */
#include <uapi/dbf_saved.h>

#include "exercise.h"
#include "lib/model/source.h"
#include "codec/crc.h"

static void mend_checksums(unsigned char *file, size_t size)
{
	size_t at = DBF_SAVED_MAGIC_SIZE + 1;

	while (size - at >= DBF_CHUNK_HEAD + 4) {
		uint64_t length = DBF_CHUNK_HEAD;
		uint32_t crc;

		for (int i = 0; i < 4; i++)
			length += (uint64_t)file[at + 1 + i] << 8 * i;
		if (length > size - at - 4)
			return;
		crc = dbf_crc32(file + at, length);
		at += length;
		for (int i = 0; i < 4; i++)
			file[at++] = (unsigned char)(crc >> 8 * i);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct dbf_buf copy = { 0 };

	if (!dbf_is_saved(data, size))
		return 0;
	fuzz_exercise(fuzz_open(&dbf_saved_source, data, size));
	dbf_buf_add(&copy, data, size);
	mend_checksums((unsigned char *)copy.data, size);
	fuzz_exercise(fuzz_open(&dbf_saved_source, copy.data, size));
	dbf_buf_free(&copy);
	return 0;
}
