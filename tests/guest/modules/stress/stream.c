// SPDX-License-Identifier: GPL-2.0
/* Writes the next entry of a stream, and keeps the stream's accounts. */
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/percpu.h>

#include "stress.h"

#define STALL_MS 500

static uint quota = UINT_MAX;
module_param(quota, uint, 0);
MODULE_PARM_DESC(quota, "How many entries each stream writes");

static int stall = -1;
module_param(stall, int, 0644);
MODULE_PARM_DESC(stall, "The number of a context that is to stall once");

static int stall_phase;
module_param(stall_phase, int, 0444);
MODULE_PARM_DESC(stall_phase, "Shows 1 during the stall, and 2 after it");

struct stream {
	unsigned int calls;
	unsigned int written;
	unsigned int nested; /* calls that interrupted another */
	u64 slots;
	bool calling;
};

static DEFINE_PER_CPU(struct stream[STRESS_CONTEXTS], streams);

debug_info_t *stress_log;
debug_info_t *stress_transient_log;

static noinline bool log_entry(debug_info_t *log, struct stress_entry *entry)
{
	struct stress_data *data = &entry->data;
	int length = sizeof(data->id) + entry->fill_length;

	if (!entry->message && entry->exception)
		return debug_exception(log, entry->level, data, length);
	if (!entry->message)
		return debug_event(log, entry->level, data, length);
	if (entry->exception)
		return debug_sprintf_exception(log, entry->level, STRESS_FORMAT,
					       data->id.context, data->id.cpu,
					       data->id.number, data->fill);
	return debug_sprintf_event(log, entry->level, STRESS_FORMAT,
				   data->id.context, data->id.cpu,
				   data->id.number, data->fill);
}

/* Nothing but the wait in debug_unregister() keeps this log alive for us. */
static void log_to_transient(struct stress_entry *entry)
{
	preempt_disable();
	log_entry(smp_load_acquire(&stress_transient_log), entry);
	preempt_enable();
}

bool stress_interrupted_a_call(void)
{
	int context;

	for (context = 0; context < STRESS_CONTEXTS; context++)
		if (READ_ONCE(raw_cpu_ptr(&streams[context])->calling))
			return true;
	return false;
}

/* An entry is the proof that its context ran, so the kernel has the last word. */
static bool really_in(enum stress_context context)
{
	switch (context) {
	case STRESS_RAW_LOCK:
		return !preemptible();
	case STRESS_SOFTIRQ:
		return in_serving_softirq();
	case STRESS_HARDIRQ:
		return in_hardirq();
	case STRESS_NMI:
		return in_nmi();
	case STRESS_IDLE:
		return is_idle_task(current);
	case STRESS_RCU_IDLE:
		return is_idle_task(current) && !rcu_is_watching();
	default:
		return in_task();
	}
}

/* The caller stays on its CPU, and no context interrupts itself. */
void stress_write(enum stress_context context)
{
	struct stream *stream = raw_cpu_ptr(&streams[context]);
	struct stress_id id = { context, raw_smp_processor_id(),
				stream->written };
	struct stress_entry entry;

	if (stream->written >= quota || !really_in(context))
		return;
	stress_make_entry(&entry, id);
	stream->calls++;
	stream->nested += stress_interrupted_a_call();

	WRITE_ONCE(stream->calling, true);
	if (log_entry(stress_log, &entry)) {
		stream->written++;
		stream->slots += stress_slots(&entry, stress_log->buf_size);
	}
	if (stream->calls % 4 == 0)
		log_to_transient(&entry);
	WRITE_ONCE(stream->calling, false);
}

/* Acts as a writer that is under way for a long time, on any CPU but the first. */
void stress_stall_if_asked(enum stress_context context)
{
	if (READ_ONCE(stall) != context || !raw_smp_processor_id() ||
	    cmpxchg(&stall_phase, 0, 1))
		return;
	mdelay(STALL_MS);
	smp_store_mb(stall_phase, 2);
}

void stress_report(struct seq_file *out, enum stress_context context)
{
	struct stream sum = {};
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct stream *stream =
			per_cpu_ptr(&streams[context], cpu);

		sum.written += READ_ONCE(stream->written);
		sum.nested += READ_ONCE(stream->nested);
		sum.slots += stream->slots;
	}
	seq_printf(out, "%s %u %llu %u\n", stress_context_name(context),
		   sum.written, sum.slots, sum.nested);
}
