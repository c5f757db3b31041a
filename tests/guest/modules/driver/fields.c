// SPDX-License-Identifier: GPL-2.0
/* Descriptions of records, right and wrong, and records to go with them. */
#include "command.h"

struct sample {
	u8 kind;
	bool ok;
	s16 delta;
	u32 flags;
	u64 big;
	struct {
		__be16 length;
		__le16 status;
	} wire;
	char tag[4];
	u8 mac[3];
};

static const char *const kinds[] = { "submit", "complete", [3] = "timeout" };
static const char *const flags[] = { "ready", [2] = "dirty" };

const struct dbf_field sample_fields[] = {
	DBF_FIELD_ENUM(struct sample, kind, kinds),
	DBF_CASE(struct sample, kind, 0),
	DBF_FIELD(struct sample, ok),
	DBF_FIELD(struct sample, delta),
	DBF_FIELD(struct sample, big),
	DBF_FIELD(struct sample, tag),
	DBF_FIELD(struct sample, mac),
	DBF_CASE(struct sample, kind, 1),
	DBF_CASE(struct sample, kind, 3),
	DBF_FIELD(struct sample, wire.length, DBF_BIG_ENDIAN),
	DBF_FIELD_HEX(struct sample, wire.status,
		      DBF_LITTLE_ENDIAN | DBF_BITS(8, 1), "code"),
	DBF_FIELD(struct sample, delta, DBF_BITS(3, 0)),
	DBF_END_CASES,
	DBF_FIELD_FLAGS(struct sample, flags, flags),
	{},
};

static const char *const blank_names[] = { "two words" };

static const struct dbf_field only_case[] = {
	DBF_CASE(struct sample, kind, 1),
	DBF_FIELD(struct sample, ok),
	{},
};

static const struct dbf_field twice[] = {
	DBF_FIELD(struct sample, ok),
	DBF_CASE(struct sample, kind, 1),
	DBF_FIELD(struct sample, kind, 0, "ok"),
	{},
};

static const struct dbf_field blank[] = {
	DBF_FIELD_ENUM(struct sample, kind, blank_names),
	{},
};

const struct dbf_field *take_fields(struct command *cmd)
{
	static const char *const names[] = { "none",  "sample", "only_case",
					     "twice", "blank",	NULL };
	static const struct dbf_field *const all[] = { NULL, sample_fields,
						       only_case, twice,
						       blank };

	return all[take_choice(cmd, names)];
}

int do_records(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	struct sample sample = {
		.ok = true,
		.delta = -2,
		.big = U64_MAX,
		.wire = { cpu_to_be16(0x102), cpu_to_le16(0x8285) },
		.tag = { 'a', '"', '\n', 'z' },
		.mac = { 0, 0xab, 1 },
	};
	static const u32 flags_by_kind[] = { 0, 1, 0x10, 0x17 };

	if (!well_formed(cmd))
		return -EINVAL;
	for (; sample.kind < ARRAY_SIZE(flags_by_kind); sample.kind++) {
		sample.flags = flags_by_kind[sample.kind];
		debug_event(log, 1, &sample, sizeof(sample));
	}
	return 0;
}
