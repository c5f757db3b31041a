// SPDX-License-Identifier: GPL-2.0-or-later
/* Memory that another program reads for us. */
#include "lib/dump/dump.h"
#include "lib/dump/memory.h"

struct foreign {
	struct dump_memory memory;
	const struct dbf_foreign_memory *from;
};

static size_t foreign_read(struct dump_memory *memory, uint64_t address,
			   void *to, size_t size)
{
	const struct dbf_foreign_memory *from =
		((struct foreign *)memory)->from;
	size_t done = 0;

	while (done < size) {
		size_t step = dump_min(size - done, DUMP_PAGE_MIN);

		if (!from->read(address + done, (char *)to + done, step))
			break;
		done += step;
	}
	return done;
}

static int foreign_probe(struct dump_memory *memory, struct dump_pages *pages,
			 struct dbf_error *err)
{
	const struct dbf_foreign_memory *from =
		((struct foreign *)memory)->from;

	if (from->anchor)
		return dbf_dump_memory_fetch(memory, from->anchor,
					     DUMP_HEADER_SIZE, pages, err);
	return dbf_dump_memory_visit(memory, &from->ram, 1, DBF_ANCHOR_ALIGN,
				     pages, err);
}

static int foreign_scan(struct dump_memory *memory, struct dump_pages *pages,
			struct dbf_error *err)
{
	const struct dbf_foreign_memory *from =
		((struct foreign *)memory)->from;

	return dbf_dump_memory_visit(memory, &from->ram, 1, DUMP_PAGE_MIN,
				     pages, err);
}

struct dbf_source *dbf_open_foreign(const char *name,
				    const struct dbf_foreign_memory *from,
				    const struct dbf_options *options,
				    struct dbf_error *err)
{
	static const struct dump_memory_ops ops = {
		.read = foreign_read,
		.probe = foreign_probe,
		.scan = foreign_scan,
	};
	struct dbf_source *source =
		dbf_source_new(name, &dbf_dump_source, options, err);
	struct dump_memory *memory;

	if (!source)
		return NULL;
	memory = dbf_dump_memory_new(source, NULL, &ops, sizeof(struct foreign),
				     err);
	if (memory) {
		memory->kind = "memory";
		((struct foreign *)memory)->from = from;
	}
	return dbf_source_finish(source, dbf_dump_read_logs(memory, err));
}
