// SPDX-License-Identifier: GPL-2.0
/*
 * Reassembly of flattened dumps. An input is what follows the header block.
 * Where its records are sound, the result must be that of writing them in turn.
 *
 * Seeds: build/fuzz/seeds/flattened
 * Runs: 3000
 * Length: 20000
 */
#define _GNU_SOURCE /* NOLINT: memfd_create() */

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/byteorder.h"
#include "exercise.h"
#include "lib/dump/file.h"

#define HEADER_BLOCK 4096
#define MODEL_SIZE 65536

/* Returns the size of the result, or -1 if the input is beyond this model. */
static long write_in_turn(unsigned char *model, const uint8_t *data,
			  size_t size)
{
	uint64_t end = 0;

	memset(model, 0, MODEL_SIZE);
	while (size >= 16) {
		uint64_t offset = dbf_get64(data, true);
		uint64_t length = dbf_get64(data + 8, true);

		if (size == 16 && (offset & length) == UINT64_MAX)
			break;
		if (!length || offset > MODEL_SIZE ||
		    length > MODEL_SIZE - offset)
			return -1;
		length = dbf_min(length, size - 16);
		memcpy(model + offset, data + 16, length);
		if (length)
			end = dbf_max(end, offset + length);
		data += 16 + length;
		size -= 16 + length;
	}
	return (long)end;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static unsigned char model[MODEL_SIZE], result[MODEL_SIZE];
	static int fd = -1;
	struct dbf_source source = { .info.name = "flat" };
	struct dbf_input in = { .size = HEADER_BLOCK + size };
	long expected = write_in_turn(model, data, size);
	struct dump_flaws flaws = { 0 };
	struct dump_file file;
	size_t got;

	if (fd < 0)
		fd = memfd_create("input", 0);
	if (pwrite(fd, data, size, HEADER_BLOCK) != (ssize_t)size)
		abort();
	in.fd = fd;
	dbf_dump_file_init(&file, &in, &flaws);
	if (dbf_dump_file_reassemble(&file, &source))
		abort();

	got = dbf_dump_file_read(&file, 0, result, sizeof(result));
	if (expected >= 0 && (got != (size_t)expected || source.info.damaged ||
			      memcmp(result, model, got) != 0))
		abort();
	if (file.size &&
	    dbf_dump_file_read(&file, file.size - 1, result, 2) != 1)
		abort();
	free(file.parts.items);
	return 0;
}
