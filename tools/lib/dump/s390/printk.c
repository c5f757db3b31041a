// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * printk's ring in an s390x dump, as VMCOREINFO describes it from Linux 5.10 on.
 *
 * Message N has the descriptor and the info number N modulo their count. The
 * descriptor gives the place of its text in a ring of bytes.
 */
#include "lib/dump/s390/native.h"

#define STATE_SHIFT 62
#define ID_MASK ((UINT64_C(1) << STATE_SHIFT) - 1)
enum {
	STATE_RESERVED,
	STATE_COMMITTED,
	STATE_FINAL,
	STATE_REUSABLE
};
/* In place of a position, for a message without text. */
#define NO_TEXT 1
#define RING_BITS_MAX 31
#define TEXT_MAX 8192
/* After so many bad descriptors, the rest are not tried. */
#define MISSED_MAX 4096

struct ring {
	struct s390_kernel *kernel;
	uint64_t descriptors, descriptor_size, state_at, begin_at, next_at;
	uint64_t infos, info_size, sequence_at, time_at, length_at;
	uint64_t count, tail, head;
	uint64_t data, data_size;
	/* Bytes of text that the ring can still hold, if it is sound. */
	uint64_t left;
};

static uint64_t member(struct s390_kernel *kernel, uint64_t base,
		       const char *key, size_t size)
{
	return dbf_s390_number(kernel, base + dbf_s390_info(kernel, key), size);
}

static bool find_ring(struct s390_kernel *kernel, struct ring *ring)
{
	uint64_t prb = s390_word(kernel, dbf_s390_info(kernel, "SYMBOL(prb)"));
	uint64_t descs =
		prb +
		dbf_s390_info(kernel, "OFFSET(printk_ringbuffer.desc_ring)");
	uint64_t text =
		prb + dbf_s390_info(kernel,
				    "OFFSET(printk_ringbuffer.text_data_ring)");
	uint64_t place =
		dbf_s390_info(kernel, "OFFSET(prb_desc.text_blk_lpos)");
	uint64_t count_bits =
		member(kernel, descs, "OFFSET(prb_desc_ring.count_bits)", 4);
	uint64_t size_bits =
		member(kernel, text, "OFFSET(prb_data_ring.size_bits)", 4);

	if (!count_bits || count_bits >= size_bits || size_bits > RING_BITS_MAX)
		return false;
	*ring = (struct ring){
		.kernel = kernel,
		.descriptors =
			member(kernel, descs, "OFFSET(prb_desc_ring.descs)", 8),
		.descriptor_size = dbf_s390_info(kernel, "SIZE(prb_desc)"),
		.state_at = dbf_s390_info(kernel, "OFFSET(prb_desc.state_var)"),
		.begin_at = place +
			    dbf_s390_info(kernel,
					  "OFFSET(prb_data_blk_lpos.begin)"),
		.next_at =
			place +
			dbf_s390_info(kernel, "OFFSET(prb_data_blk_lpos.next)"),
		.infos =
			member(kernel, descs, "OFFSET(prb_desc_ring.infos)", 8),
		.info_size = dbf_s390_info(kernel, "SIZE(printk_info)"),
		.sequence_at = dbf_s390_info(kernel, "OFFSET(printk_info.seq)"),
		.time_at = dbf_s390_info(kernel, "OFFSET(printk_info.ts_nsec)"),
		.length_at =
			dbf_s390_info(kernel, "OFFSET(printk_info.text_len)"),
		.count = UINT64_C(1) << count_bits,
		.tail = member(kernel, descs, "OFFSET(prb_desc_ring.tail_id)",
			       8),
		.head = member(kernel, descs, "OFFSET(prb_desc_ring.head_id)",
			       8),
		.data = member(kernel, text, "OFFSET(prb_data_ring.data)", 8),
		.data_size = UINT64_C(1) << size_bits,
		.left = UINT64_C(1) << size_bits,
	};
	return ((ring->head - ring->tail) & ID_MASK) < ring->count;
}

/* A block of text starts with its message's id, and never goes round the end. */
static bool read_text(struct ring *ring, uint64_t id, uint64_t descriptor,
		      char *text, size_t size)
{
	uint64_t begin = s390_word(ring->kernel, descriptor + ring->begin_at);
	uint64_t next = s390_word(ring->kernel, descriptor + ring->next_at);
	uint64_t block = ring->data;

	if (begin & NO_TEXT)
		return !size;
	if (begin / ring->data_size == (next - 1) / ring->data_size)
		block += begin % ring->data_size;
	if (size > TEXT_MAX || size > ring->left || size > next - begin ||
	    s390_word(ring->kernel, block) != id)
		return false;
	ring->left -= size;
	return dbf_s390_read(ring->kernel, block + 8, text, size);
}

static int read_ring(struct ring *ring, struct dbf_log *log, int64_t boot_time,
		     struct dbf_error *err)
{
	uint64_t count = ((ring->head - ring->tail) & ID_MASK) + 1, missed = 0;
	bool first = true;
	char text[TEXT_MAX];

	for (uint64_t i = 0; i < count && missed < MISSED_MAX; i++) {
		uint64_t id = (ring->tail + i) & ID_MASK,
			 index = id % ring->count;
		uint64_t descriptor =
			ring->descriptors + index * ring->descriptor_size;
		uint64_t info = ring->infos + index * ring->info_size;
		uint64_t word =
			s390_word(ring->kernel, descriptor + ring->state_at);
		uint64_t time = s390_word(ring->kernel, info + ring->time_at) &
				ID_MASK;
		uint64_t sequence =
			s390_word(ring->kernel, info + ring->sequence_at);
		struct dbf_record record = {
			.kind = DBF_RECORD_TEXT,
			.data = text,
			.size = dbf_s390_number(ring->kernel,
						info + ring->length_at, 2),
			.time = boot_time + (int64_t)time,
			.printk_time = (int64_t)time,
			.cpu = DBF_NO_CPU,
			.newline = true,
		};
		bool sound = (word & ID_MASK) == id;
		int ret;

		if (sound && word >> STATE_SHIFT == STATE_REUSABLE)
			continue;
		if (sound && word >> STATE_SHIFT == STATE_RESERVED) {
			ret = dbf_log_gap(log, 0, 1, DBF_LOSS_UNFINISHED, err);
		} else if (sound &&
			   read_text(ring, id, descriptor, text, record.size)) {
			ret = (first &&
			       dbf_log_gap(log, 0,
					   (int64_t)(sequence -
						     dump_min(sequence, missed)),
					   DBF_LOSS_OVERWRITTEN, err)) ||
			      dbf_log_append(log, &record, err);
			first = false;
		} else {
			missed++;
			ret = dbf_log_gap(log, 0, 1, DBF_LOSS_DAMAGED, err);
		}
		if (ret)
			return -1;
	}
	if (missed)
		dbf_damage(
			dbf_log_state(log)->source,
			"some of the kernel's messages are missing or damaged");
	return 0;
}

int dbf_s390_add_printk(struct s390_native *native, struct dbf_error *err)
{
	struct dbf_source *source = native->kernel.memory->source;
	struct dbf_log *log;
	struct ring ring;

	if (!find_ring(&native->kernel, &ring)) {
		if (dbf_s390_info(&native->kernel, "SYMBOL(prb)"))
			dbf_damage(
				source,
				"the kernel's messages are missing or damaged");
		return 0;
	}
	if (!native->boot_time)
		dbf_note(
			source,
			"the time of the boot is unknown, so the kernel's messages count from 1970");
	log = dbf_log_add(source, "kernel", err);
	if (!log)
		return -1;
	log->kernel = true;
	log->areas = 1;
	log->word_size = sizeof(uint64_t);
	return read_ring(&ring, log, native->boot_time, err);
}
