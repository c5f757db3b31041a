/* SPDX-License-Identifier: GPL-2.0 */
/* What the NVMe driver records, and how. nvme.cocci adds the calls. */
#include <linux/dbf.h>

struct nvme_record {
	char kind[8];
	u16 opcode, queue, id, status;
	u64 lba;
};

static const struct dbf_field nvme_fields[] = {
	DBF_FIELD(struct nvme_record, kind),
	DBF_FIELD(struct nvme_record, queue),
	DBF_FIELD_HEX(struct nvme_record, id),
	DBF_FIELD_HEX(struct nvme_record, opcode),
	DBF_FIELD(struct nvme_record, lba),
	DBF_FIELD_HEX(struct nvme_record, status),
	{}
};

static const struct dbf_config nvme_log = { .pages = 16,
					    .nr_areas = 2,
					    .fields = nvme_fields,
					    .flags = DBF_KEEP_FIRST };

/* @call is debug_event or debug_exception. */
#define nvme_note(call, q, kind, cmd, status)                         \
	call((q)->dev->log, 3,                                        \
	     &(struct nvme_record){ kind, (cmd)->rw.opcode, (q)->qid, \
				    (cmd)->rw.command_id, status,     \
				    le64_to_cpu((cmd)->rw.slba) },    \
	     sizeof(struct nvme_record))
