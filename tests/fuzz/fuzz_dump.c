// SPDX-License-Identifier: GPL-2.0
/*
 * Dumps and the pages in them. An input is read as a file, by its links, and
 * then as a stream, by a scan.
 *
 * Seeds: build/fuzz/seeds/dump
 * Runs: 300
 * Length: 70000
 */
#define _GNU_SOURCE /* NOLINT: memfd_create() */

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exercise.h"
#include "lib/dump/dump.h"

static void check_record(const struct dbf_record *record)
{
	if ((int)record->area >= record->log->areas)
		abort();
	if (record->kind == DBF_RECORD_GAP) {
		if (record->lost <= 0 && record->lost != DBF_UNKNOWN)
			abort();
	} else if (record->level > (record->log->kernel ? 7 : 6) ||
		   record->time < 0) {
		abort();
	}
}

static void read_file(int fd)
{
	struct dbf_source *source =
		dbf_source_new("fuzz", &dbf_dump_source, NULL, NULL);
	const struct dbf_record *record;
	struct dbf_reader *reader;

	source->input = dbf_input_from_fd("fuzz", dup(fd), NULL);
	if (dbf_input_peek(source->input, NULL))
		abort();
	dbf_dump_source.open(source, source->input);
	source = dbf_source_finish(source, NULL);
	reader = source ? dbf_read(source, NULL, NULL) : NULL;
	while (reader && dbf_next(reader, &record, NULL) > 0)
		check_record(record);
	dbf_reader_free(reader);
	dbf_close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static int fd = -1;

	if (fd < 0)
		fd = memfd_create("input", 0);
	if (pwrite(fd, data, size, 0) != (ssize_t)size ||
	    ftruncate(fd, (off_t)size) || lseek(fd, 0, SEEK_SET))
		abort();
	read_file(fd);
	fuzz_exercise(fuzz_open(&dbf_dump_source, data, size));
	return 0;
}
