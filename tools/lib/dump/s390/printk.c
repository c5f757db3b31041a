// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * printk's ring in an s390x dump, as VMCOREINFO describes it from Linux 5.10 on.
 *
 * Message N has the descriptor and the info number N modulo their count. The
 * descriptor gives the place of its text in a ring of bytes.
 */
#include "lib/dump/s390/native.h"

/* The first word of a descriptor has its message's id, and above that a state. */
#define ID_MASK ((UINT64_C(1) << 62) - 1)
#define STATE_RESERVED 0
#define STATE_REUSABLE (UINT64_C(3) << 62)
/* In place of a position, for a message without text. */
#define NO_TEXT 1
#define RING_BITS_MAX 31
#define TEXT_MAX 8192
/* After so many bad descriptors, the rest are not tried. */
#define MISSED_MAX 4096

struct ring {
	struct s390_kernel *kernel;
	uint64_t descriptors, descriptor_size;
	uint64_t infos, info_size;
	uint64_t count, tail, head;
	uint64_t data, data_size;
	/* Bytes of text that the ring can still hold, if it is sound. */
	uint64_t left;
};

static uint64_t offset(const struct s390_kernel *kernel, const char *member)
{
	char key[64];

	snprintf(key, sizeof(key), "OFFSET(%s)", member);
	return dbf_s390_info(kernel, key);
}

static uint64_t word(struct s390_kernel *kernel, uint64_t base,
		     const char *member)
{
	return s390_word(kernel, base + offset(kernel, member));
}

static bool find_ring(struct s390_kernel *kernel, struct ring *ring)
{
	uint64_t prb = s390_word(kernel, dbf_s390_info(kernel, "SYMBOL(prb)"));
	uint64_t descs = prb + offset(kernel, "printk_ringbuffer.desc_ring");
	uint64_t text =
		prb + offset(kernel, "printk_ringbuffer.text_data_ring");
	/* These two have 32 bits. */
	uint64_t count_bits = word(kernel, descs, "prb_desc_ring.count_bits") >>
			      32;
	uint64_t size_bits = word(kernel, text, "prb_data_ring.size_bits") >>
			     32;

	if (!count_bits || count_bits >= size_bits || size_bits > RING_BITS_MAX)
		return false;
	*ring = (struct ring){
		.kernel = kernel,
		.descriptors = word(kernel, descs, "prb_desc_ring.descs"),
		.descriptor_size = dbf_s390_info(kernel, "SIZE(prb_desc)"),
		.infos = word(kernel, descs, "prb_desc_ring.infos"),
		.info_size = dbf_s390_info(kernel, "SIZE(printk_info)"),
		.count = UINT64_C(1) << count_bits,
		.tail = word(kernel, descs, "prb_desc_ring.tail_id"),
		.head = word(kernel, descs, "prb_desc_ring.head_id"),
		.data = word(kernel, text, "prb_data_ring.data"),
		.data_size = UINT64_C(1) << size_bits,
		.left = UINT64_C(1) << size_bits,
	};
	return ((ring->head - ring->tail) & ID_MASK) < ring->count;
}

/* A block of text starts with its message's id, and never goes round the end. */
static bool read_text(struct ring *ring, uint64_t id, uint64_t descriptor,
		      char *text, size_t size)
{
	uint64_t place =
		descriptor + offset(ring->kernel, "prb_desc.text_blk_lpos");
	uint64_t begin = word(ring->kernel, place, "prb_data_blk_lpos.begin");
	uint64_t next = word(ring->kernel, place, "prb_data_blk_lpos.next");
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

static void read_ring(struct s390_native *native, struct ring *ring,
		      struct dbf_log *log)
{
	uint64_t count = ((ring->head - ring->tail) & ID_MASK) + 1, missed = 0;
	struct s390_kernel *kernel = ring->kernel;
	bool first = true;
	char text[TEXT_MAX];

	for (uint64_t i = 0; i < count && missed < MISSED_MAX; i++) {
		uint64_t id = (ring->tail + i) & ID_MASK;
		uint64_t descriptor = ring->descriptors +
				      id % ring->count * ring->descriptor_size;
		uint64_t info =
			ring->infos + id % ring->count * ring->info_size;
		/* Only the state is left of this word if it has the right id. */
		uint64_t state =
			word(kernel, descriptor, "prb_desc.state_var") ^ id;
		uint64_t time = word(kernel, info, "printk_info.ts_nsec") &
				ID_MASK;
		uint64_t sequence = word(kernel, info, "printk_info.seq");
		struct dbf_record record = {
			.kind = DBF_RECORD_TEXT,
			.data = text,
			.size = dbf_s390_number(
				kernel,
				info + offset(kernel, "printk_info.text_len"),
				2),
			.time = native->boot_time + (int64_t)time,
			.printk_time = (int64_t)time,
			.cpu = DBF_NO_CPU,
			.newline = true,
		};

		if (state == STATE_REUSABLE)
			continue;
		if (state == STATE_RESERVED) {
			dbf_log_gap(log, 0, 1, DBF_LOSS_UNFINISHED);
		} else if (state & ID_MASK || !read_text(ring, id, descriptor,
							 text, record.size)) {
			dbf_log_gap(log, 0, 1, DBF_LOSS_DAMAGED);
			missed++;
		} else {
			if (first && sequence > missed)
				dbf_log_gap(log, 0,
					    (int64_t)(sequence - missed),
					    DBF_LOSS_OVERWRITTEN);
			dbf_log_append(log, &record);
			first = false;
		}
	}
	if (missed)
		dbf_damage(
			native->source,
			"some of the kernel's messages are missing or damaged");
}

void dbf_s390_add_printk(struct s390_native *native)
{
	struct dbf_log *log;
	struct ring ring;

	if (!find_ring(&native->kernel, &ring)) {
		if (dbf_s390_info(&native->kernel, "SYMBOL(prb)"))
			dbf_damage(
				native->source,
				"the kernel's messages are missing or damaged");
		return;
	}
	if (!native->boot_time)
		dbf_note(
			native->source,
			"the time of the boot is unknown, so the kernel's messages count from 1970");
	log = dbf_log_add(native->source, "kernel");
	if (!log)
		return;
	log->kernel = true;
	log->areas = 1;
	log->word_size = sizeof(uint64_t);
	read_ring(native, &ring, log);
}
