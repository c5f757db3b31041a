// SPDX-License-Identifier: GPL-2.0-or-later
/* A source and its logs: what every kind of source fills in. */
#include "lib/model/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <uapi/dbf_version.h>

#include "util/times.h"

/*
 * A writer reads the clock before it takes its slots, and may be interrupted
 * in between, so neighbours can be out of order by a little.
 */
#define CLOCK_STEP_MIN (DBF_SECOND / 2)
#define CLOCK_STEPS_NOTED 10
/* How many callers and clocks a follower may gather. */
#define TRIM_THRESHOLD 1024

const char *dbf_version(void)
{
	return DBF_VERSION;
}

struct dbf_source *dbf_source_new(const char *name,
				  const struct dbf_source_type *type,
				  const struct dbf_options *options,
				  struct dbf_error *err)
{
	struct dbf_source *source = calloc(1, sizeof(*source));

	if (source)
		source->info.name = dbf_keep(source, name, SIZE_MAX);
	if (!source || !source->info.name) {
		dbf_close(source);
		dbf_fail_memory(err);
		return NULL;
	}
	source->type = type;
	source->info.kind = type->kind;
	source->info.active = DBF_UNKNOWN;
	source->info.stoppable = DBF_UNKNOWN;
	source->info.taint = DBF_UNKNOWN;
	if (options)
		memcpy(&source->options, options,
		       options->size < sizeof(*options) ? options->size :
							  sizeof(*options));
	return source;
}

struct dbf_source *dbf_source_finish(struct dbf_source *source, int status)
{
	if (status < 0) {
		dbf_close(source);
		return NULL;
	}
	dbf_source_sort(source);
	return source;
}

void dbf_close(struct dbf_source *source)
{
	if (!source)
		return;
	if (source->type && source->type->close)
		source->type->close(source);
	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_log_free(source->logs[i]);
	free(source->logs);
	dbf_input_close(source->input);
	dbf_names_free(&source->strings);
	dbf_names_free(&source->callers);
	dbf_names_free(&source->clocks);
	free(source);
}

static int compare_logs(const void *left, const void *right)
{
	const struct dbf_log *a = *(struct dbf_log *const *)left;
	const struct dbf_log *b = *(struct dbf_log *const *)right;
	int order = a->kernel != b->kernel ? a->kernel - b->kernel :
					     strcmp(a->name, b->name);

	if (order)
		return order;
	return dbf_log_state(a)->number < dbf_log_state(b)->number ? -1 : 1;
}

void dbf_source_sort(struct dbf_source *source)
{
	if (source->nr_logs)
		qsort(source->logs, source->nr_logs, sizeof(struct dbf_log *),
		      compare_logs);
}

const struct dbf_info *dbf_source_info(const struct dbf_source *source)
{
	return &source->info;
}

const struct dbf_log *dbf_log_at(const struct dbf_source *source, size_t index)
{
	if (index >= source->nr_logs || source->logs[index]->kernel)
		return NULL;
	return source->logs[index];
}

static const char *keep(struct dbf_names *strings, const char *text,
			size_t size)
{
	long index;

	if (!size)
		return "";
	index = dbf_names_add(strings, 0, text, size);
	return index < 0 ? NULL : strings->items[index].text;
}

const char *dbf_keep(struct dbf_source *source, const char *text, size_t max)
{
	return keep(&source->strings, text,
		    max == SIZE_MAX ? strlen(text) : strnlen(text, max));
}

const char *dbf_log_keep(struct dbf_log *log, const char *text)
{
	if (!text)
		return NULL;
	return keep(&dbf_log_state(log)->strings, text, strlen(text));
}

const char *dbf_context_name(enum dbf_context context)
{
	static const char *const names[] = {
		[DBF_CONTEXT_TASK] = "task",
		[DBF_CONTEXT_SOFTIRQ] = "softirq",
		[DBF_CONTEXT_HARDIRQ] = "hardirq",
		[DBF_CONTEXT_NMI] = "nmi",
	};

	return (size_t)context < ARRAY_SIZE(names) ? names[context] : NULL;
}

const char *dbf_stop_reason_name(int64_t reason)
{
	static const char *const names[] = {
		[DBF_STOP_SYSCTL] = "sysctl", [DBF_STOP_DRIVER] = "driver",
		[DBF_STOP_OOPS] = "oops",     [DBF_STOP_PANIC] = "panic",
		[DBF_STOP_REBOOT] = "reboot", [DBF_STOP_SHUTDOWN] = "shutdown",
	};

	if (reason <= DBF_STOP_NONE)
		return NULL;
	return reason < (int64_t)ARRAY_SIZE(names) ? names[reason] : "unknown";
}

const char *dbf_clock_name(int64_t kind)
{
	static const char *const names[] = {
		[DBF_CLOCK_KERNEL] = "kernel",
		[DBF_CLOCK_COUNTER] = "counter",
		[DBF_CLOCK_DISTRUSTED] = "distrusted",
	};

	if (kind < 0)
		return NULL;
	return kind < (int64_t)ARRAY_SIZE(names) ? names[kind] : "unknown";
}

static int set_incident(struct dbf_source *source, struct dbf_stop *stop,
			const struct dbf_incident *from, struct dbf_error *err)
{
	const char *task = dbf_keep(source, from->task, sizeof(from->task));
	const char *symbol =
		dbf_keep(source, from->symbol, sizeof(from->symbol));
	const char *words = dbf_keep(source, from->words, sizeof(from->words));

	if (!task || !symbol || !words)
		return dbf_fail_memory(err);
	*stop = (struct dbf_stop){
		.reason = dbf_stop_reason_name(from->reason),
		.task = *task ? task : NULL,
		.symbol = *symbol ? symbol : NULL,
		.words = *words ? words : NULL,
		.time = (int64_t)from->time,
		.monotonic = (int64_t)from->monotonic,
		.ip = from->ip,
		.cpu = from->cpu <= INT32_MAX ? (int)from->cpu : DBF_UNKNOWN,
		.pid = from->pid <= INT32_MAX ? (int)from->pid : DBF_UNKNOWN,
		.context = dbf_context_of(from->context),
	};
	return 0;
}

int dbf_set_stop(struct dbf_source *source, const struct dbf_incident *incident,
		 struct dbf_error *err)
{
	source->info.stop = incident->reason ? &source->stop : NULL;
	return set_incident(source, &source->stop, incident, err);
}

int dbf_set_end(struct dbf_source *source, const struct dbf_incident *incident,
		struct dbf_error *err)
{
	source->info.end = incident->reason ? &source->end : NULL;
	return set_incident(source, &source->end, incident, err);
}

DBF_PRINTF(3, 0)
static void report(struct dbf_source *source, enum dbf_note_kind kind,
		   const char *format, va_list args)
{
	const char *name = source->info.name;
	char what[1024], text[2048];

	if (!source->options.note)
		return;
	vsnprintf(what, sizeof(what), format, args);
	/* A note about a file in a directory or archive starts with its path. */
	if (!strncmp(what, name, strlen(name)) && *name &&
	    (name[strlen(name) - 1] == '/' || what[strlen(name)] == '/' ||
	     what[strlen(name)] == ':'))
		snprintf(text, sizeof(text), "%s", what);
	else
		snprintf(text, sizeof(text), "%s: %s", name, what);
	source->options.note(source->options.context, kind, text);
}

void dbf_note(struct dbf_source *source, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(source, DBF_NOTE_INFO, format, args);
	va_end(args);
}

void dbf_damage(struct dbf_source *source, const char *format, ...)
{
	va_list args;

	source->info.damaged = true;
	va_start(args, format);
	report(source, DBF_NOTE_DAMAGE, format, args);
	va_end(args);
}

void dbf_progress(struct dbf_source *source, const char *what, uint64_t done,
		  uint64_t total)
{
	if (source->options.progress)
		source->options.progress(source->options.context, what, done,
					 total);
}

struct dbf_log *dbf_log_add(struct dbf_source *source, const char *name,
			    struct dbf_error *err)
{
	static const char *const no_views[] = { NULL };
	struct dbf_log **logs = dbf_array_grow(source->logs, &source->logs_room,
					       source->nr_logs,
					       sizeof(struct dbf_log *));
	struct dbf_log_state *state = calloc(1, sizeof(*state));

	if (logs)
		source->logs = logs;
	name = state ? dbf_log_keep(&state->log, name) : NULL;
	if (!logs || !name) {
		if (state)
			dbf_log_free(&state->log);
		dbf_fail_memory(err);
		return NULL;
	}
	state->log = (struct dbf_log){
		.name = name,
		.views = no_views,
		.level = DBF_UNKNOWN,
		.areas = DBF_UNKNOWN,
		.pages = DBF_UNKNOWN,
		.buf_size = DBF_UNKNOWN,
		.word_size = DBF_UNKNOWN,
		.written = DBF_UNKNOWN,
		.overwritten = DBF_UNKNOWN,
		.dropped = DBF_UNKNOWN,
		.cut = DBF_UNKNOWN,
		.entries = DBF_UNKNOWN,
		.lost = DBF_UNKNOWN,
		.rings = DBF_UNKNOWN,
		.kept_area = DBF_UNKNOWN,
	};
	state->source = source;
	state->number = source->logs_added++;
	logs[source->nr_logs++] = &state->log;
	return &state->log;
}

void dbf_log_free(struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);

	for (size_t i = 0; i < state->nr_views; i++)
		dbf_buf_free(&state->views[i].text);
	free(state->views);
	free(state->view_names);
	free(state->area_times);
	dbf_names_free(&state->view_index);
	dbf_names_free(&state->strings);
	dbf_names_free(&state->fields);
	dbf_store_free(&state->store);
	dbf_store_free(&state->follow.context);
	dbf_names_free(&state->follow.seen);
	dbf_names_free(&state->follow.areas);
	free(state);
}

void dbf_log_set_flags(struct dbf_log *log, uint32_t flags)
{
	log->closed = flags & DBF_LOG_CLOSED;
	log->stopped = flags & DBF_LOG_STOPPED;
	log->keep_first = flags & DBF_LOG_KEEP_FIRST;
	log->per_cpu = flags & DBF_LOG_PER_CPU;
	log->has_pid = flags & DBF_LOG_PID;
	log->kernel = flags & DBF_LOG_KERNEL;
	log->persistent = flags & DBF_LOG_PERSISTENT;
}

uint32_t dbf_log_flags(const struct dbf_log *log)
{
	return (log->closed ? DBF_LOG_CLOSED : 0) |
	       (log->stopped ? DBF_LOG_STOPPED : 0) |
	       (log->keep_first ? DBF_LOG_KEEP_FIRST : 0) |
	       (log->per_cpu ? DBF_LOG_PER_CPU : 0) |
	       (log->has_pid ? DBF_LOG_PID : 0) |
	       (log->kernel ? DBF_LOG_KERNEL : 0) |
	       (log->persistent ? DBF_LOG_PERSISTENT : 0);
}

void **dbf_log_private(struct dbf_log *log)
{
	return &dbf_log_state(log)->private;
}

struct dbf_view *dbf_log_view(const struct dbf_log *log, const char *name)
{
	struct dbf_log_state *state = dbf_log_state(log);
	long index = dbf_names_find(&state->view_index, 0, name, strlen(name));

	return index < 0 ? NULL : &state->views[index];
}

static struct dbf_view *append_view(struct dbf_log_state *state,
				    const char *name)
{
	size_t count = state->nr_views;
	struct dbf_view *views;
	const char **names;

	name = dbf_log_keep(&state->log, name);
	views = dbf_array_grow(state->views, &state->views_room, count,
			       sizeof(*views));
	if (views)
		state->views = views;
	if (!name || !views)
		return NULL;
	names = dbf_array_grow(state->view_names, &state->view_names_room,
			       count + 1, sizeof(*names));
	if (!names)
		return NULL;
	names[count] = NULL;
	state->view_names = names;
	state->log.views = names;
	if (dbf_names_add(&state->view_index, 0, name, strlen(name)) < 0)
		return NULL;
	names[count] = name;
	names[count + 1] = NULL;
	views[count] = (struct dbf_view){ .log = &state->log, .name = name };
	return &views[state->nr_views++];
}

struct dbf_view *dbf_log_new_view(struct dbf_log *log, const char *name,
				  const char *path, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *view = dbf_log_view(log, name);

	if (!view)
		view = append_view(state, name);
	if (view && path)
		view->path = dbf_log_keep(log, path);
	if (view && (view->path || !path))
		return view;
	dbf_fail_memory(err);
	return NULL;
}

int dbf_log_add_view(struct dbf_log *log, const char *view,
		     struct dbf_error *err)
{
	return dbf_log_new_view(log, view, NULL, err) ? 0 : -1;
}

bool dbf_view_is_rendered(const struct dbf_log *log, const char *name)
{
	return dbf_view_is_builtin(name) ||
	       (dbf_log_state(log)->fields.count && !strcmp(name, DBF_FIELDS));
}

struct dbf_view *dbf_text_view(const struct dbf_log *log, const char *name)
{
	struct dbf_view *view = dbf_log_view(log, name);

	if (!view || !view->path ||
	    (dbf_view_is_rendered(log, name) && !dbf_log_is_text(log)))
		return NULL;
	return view;
}

int dbf_fail_view(const struct dbf_log *log, const char *view,
		  struct dbf_error *err)
{
	const char *source = dbf_log_state(log)->source->info.name;

	if (dbf_log_view(log, view))
		return dbf_fail(
			err,
			"%s: only its driver can print the view '%s' of %s (try the view hex_ascii)",
			source, view, log->name);
	return dbf_fail(
		err,
		"%s: no such view '%s' (`dbf list` shows each log's; hex_ascii, sprintf, ascii, ebcdic and hex always work)",
		source, view);
}

static bool is_stale(const struct dbf_view *view)
{
	const struct dbf_source_type *type =
		view->log ? dbf_log_state(view->log)->source->type : NULL;

	return type && type->has_files && !type->has_files(view->log);
}

struct dbf_input *dbf_view_open(const struct dbf_view *view,
				struct dbf_error *err)
{
	struct dbf_input *in;
	int fd;

	if (view->text.data)
		return dbf_input_from_memory(view->path, view->text.data,
					     view->text.size, err);
	fd = open(view->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0 && is_stale(view)) {
		close(fd);
		fd = -1;
		errno = ENOENT;
	}
	if (fd < 0) {
		dbf_error_access(err, errno, view->path);
		return NULL;
	}
	in = dbf_input_from_fd(view->path, fd, err);
	return in ? dbf_input_decompress(in, err) : NULL;
}

long dbf_caller_id(struct dbf_source *source, uint64_t address,
		   const char *symbol, size_t symbol_size)
{
	return dbf_names_add(&source->callers, address, symbol, symbol_size);
}

static const struct dbf_clock *clock_at(const struct dbf_source *source,
					uint32_t number)
{
	static const struct dbf_clock wall_only;

	if (!number)
		return &wall_only;
	return (const struct dbf_clock *)source->clocks.items[number - 1].text;
}

uint64_t dbf_wall_offset(const struct dbf_log *log,
			 const struct dbf_entry *entry)
{
	return clock_at(dbf_log_state(log)->source, entry->clock)->wall;
}

static void choose_epoch(struct dbf_log_state *state, int64_t wall,
			 int64_t monotonic)
{
	struct dbf_source *source = state->source;

	if (source->info.alive_monotonic) {
		wall = source->info.alive_time;
		monotonic = source->info.alive_monotonic;
	}
	/* A board without a clock has an offset of 0, which stands for none. */
	if (!source->epoch)
		source->epoch = (uint64_t)wall - (uint64_t)monotonic;
	source->epoch += !source->epoch;
	state->epoch = source->epoch;
}

int dbf_log_stamp(struct dbf_log *log, struct dbf_entry *entry, int64_t wall,
		  int64_t monotonic, int64_t printk, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_source *source = state->source;
	struct dbf_clock clock;
	uint64_t order;

	if (monotonic && !state->epoch)
		choose_epoch(state, wall, monotonic);
	order = monotonic ? (uint64_t)monotonic + state->epoch : (uint64_t)wall;
	clock = (struct dbf_clock){
		.wall = (uint64_t)wall - order,
		.monotonic = monotonic ? (uint64_t)monotonic - order : 0,
		.printk = printk ? (uint64_t)printk - order : 0,
		.has_monotonic = monotonic != 0,
		.has_printk = printk != 0,
	};
	if (memcmp(&clock, clock_at(source, source->last_clock),
		   sizeof(clock)) != 0) {
		long index = dbf_names_add(&source->clocks, 0,
					   (const char *)&clock, sizeof(clock));

		if (index < 0)
			return dbf_fail_memory(err);
		source->last_clock = (uint32_t)index + 1;
	}
	entry->time = (int64_t)order;
	entry->clock = source->last_clock;
	return 0;
}

void dbf_note_clock_step(const struct dbf_log *log, int64_t from, int64_t to)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	uint64_t step = to < from ? (uint64_t)from - (uint64_t)to :
				    (uint64_t)to - (uint64_t)from;
	char time[DBF_TIME_SIZE];

	if (step < CLOCK_STEP_MIN || ++source->clock_steps > CLOCK_STEPS_NOTED)
		return;
	dbf_format_time(time, to);
	dbf_note(
		source,
		"%s: the clock stepped %s by %" PRIu64
		".%03u s, to %s%s; entries stay in the order they were written%s",
		log->name, to < from ? "back" : "forward", step / DBF_SECOND,
		(unsigned int)(step % DBF_SECOND / 1000000), time,
		to < from ? "" : " (a suspend does that too)",
		source->clock_steps < CLOCK_STEPS_NOTED ?
			"" :
			" (further steps are not reported)");
}

static int add_area_times(struct dbf_log_state *state, unsigned int area,
			  struct dbf_error *err)
{
	size_t known = state->nr_area_times;
	int64_t *times = dbf_array_grow(
		state->area_times, &state->nr_area_times, area, sizeof(*times));

	if (!times)
		return dbf_fail_memory(err);
	state->area_times = times;
	while (known < state->nr_area_times)
		times[known++] = INT64_MIN;
	return 0;
}

/* Without monotonic times, only a step back within an area shows. */
static int watch_clock(struct dbf_log_state *state,
		       const struct dbf_entry *entry, struct dbf_error *err)
{
	int64_t *last;

	if (entry->area >= state->nr_area_times &&
	    add_area_times(state, entry->area, err))
		return -1;
	last = &state->area_times[entry->area];
	if (entry->time < *last)
		dbf_note_clock_step(&state->log, *last, entry->time);
	*last = entry->time;
	return 0;
}

static int fail_impossible(const struct dbf_log *log, struct dbf_error *err)
{
	return dbf_fail_as(err, DBF_ERR_DAMAGED,
			   "%s: %s has an impossible entry",
			   dbf_log_state(log)->source->info.name, log->name);
}

/*
 * Each pr_cont() is an entry of its own in the kernel's log. A message that merely
 * lacks its newline looks the same, but need not be followed at once.
 */
static bool continues_message(const struct dbf_entry *last,
			      const struct dbf_entry *entry)
{
	return last && last->kind == DBF_RECORD_TEXT && !last->newline &&
	       !last->cut && entry->kind == DBF_RECORD_TEXT &&
	       entry->cpu == last->cpu && entry->context == last->context &&
	       (uint64_t)entry->time - (uint64_t)last->time < DBF_SECOND;
}

int dbf_log_store(struct dbf_log *log, struct dbf_entry *entry,
		  const char *data, size_t size, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_entry *last = dbf_store_at(&state->store, state->store.last);

	if (size > INT32_MAX)
		return fail_impossible(log, err);
	entry->size = (uint32_t)size;
	if (entry->kind == DBF_RECORD_TEXT && !entry->newline && entry->size &&
	    data[entry->size - 1] == '\n') {
		entry->newline = true;
		entry->size--;
	}
	if (log->kernel && continues_message(last, entry)) {
		last->newline = entry->newline;
		last->cut = entry->cut;
		return dbf_store_extend(&state->store, data, entry->size, err);
	}
	if (!dbf_log_is_text(log) && !log->kernel && !state->epoch &&
	    watch_clock(state, entry, err))
		return -1;
	return dbf_store_add(&state->store, entry, data, err);
}

int dbf_log_append(struct dbf_log *log, const struct dbf_record *record,
		   struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	const char *symbol = record->symbol ? record->symbol : "";
	struct dbf_entry entry = {
		.pid = record->pid,
		.area = (uint16_t)record->area,
		.cpu = (uint16_t)record->cpu,
		.kind = (uint8_t)record->kind,
		.level = (uint8_t)record->level,
		.context = (uint8_t)record->context,
		.exception = record->exception,
		.cut = record->cut,
		.newline = record->newline,
	};
	long caller;

	if (record->kind == DBF_RECORD_GAP)
		return dbf_log_gap(log, record->area, record->lost,
				   record->loss, err);
	if (record->area >= DBF_MAX_AREAS)
		return fail_impossible(log, err);
	caller = dbf_caller_id(state->source, record->caller, symbol,
			       strlen(symbol));
	if (caller < 0)
		return dbf_fail_memory(err);
	entry.caller = (uint32_t)caller;
	if (dbf_log_stamp(log, &entry, record->time, record->monotonic,
			  record->printk_time, err))
		return -1;
	return dbf_log_store(log, &entry, record->data, record->size, err);
}

int dbf_log_gap(struct dbf_log *log, unsigned int area, int64_t lost,
		enum dbf_loss loss, struct dbf_error *err)
{
	if (!lost)
		return 0;
	return dbf_store_gap(&dbf_log_state(log)->store, area,
			     lost < 0 ? DBF_UNKNOWN : lost, loss, err);
}

void dbf_log_unpack(const struct dbf_log *log, const struct dbf_entry *entry,
		    struct dbf_record *record)
{
	const struct dbf_source *source = dbf_log_state(log)->source;
	const struct dbf_clock *clock = clock_at(source, entry->clock);
	const struct dbf_name *callers = source->callers.items;
	uint64_t order = (uint64_t)entry->time;

	*record = (struct dbf_record){
		.log = log,
		.data = dbf_entry_data(entry),
		.size = entry->size,
		.time = (int64_t)(order + clock->wall),
		.kind = entry->kind,
		.area = entry->area,
		.cpu = entry->cpu,
		.level = entry->level,
		.exception = entry->exception,
		.cut = entry->cut,
		.newline = entry->newline,
	};
	if (entry->kind == DBF_RECORD_GAP) {
		record->lost = dbf_entry_gap(entry).lost;
		record->loss = entry->loss;
		record->data = "";
		record->size = 0;
	} else if (entry->kind != DBF_RECORD_LINE) {
		record->caller = callers[entry->caller].number;
		record->symbol = callers[entry->caller].text;
		record->context = entry->context;
		record->pid = entry->pid;
	}
	if (clock->has_monotonic)
		record->monotonic = (int64_t)(order + clock->monotonic);
	if (clock->has_printk)
		record->printk_time = (int64_t)(order + clock->printk);
	else if (source->info.boot_time && record->time)
		record->printk_time =
			(int64_t)((uint64_t)record->time -
				  (uint64_t)source->info.boot_time);
}

static int64_t wall_time(const struct dbf_log *log,
			 const struct dbf_entry *entry)
{
	if (!entry)
		return 0;
	return (int64_t)((uint64_t)entry->time + dbf_wall_offset(log, entry));
}

static void count_records(struct dbf_log_state *state)
{
	const struct dbf_entry *entry = dbf_store_at(&state->store, 0);
	const struct dbf_entry *first = NULL, *last = NULL;
	struct dbf_log *log = &state->log;

	log->entries = 0;
	log->lost = dbf_log_is_text(log) ? DBF_UNKNOWN : 0;
	for (; entry; entry = dbf_store_next(&state->store, entry)) {
		if (entry->kind == DBF_RECORD_GAP)
			log->lost = dbf_add_lost(log->lost,
						 dbf_entry_gap(entry).lost);
		if (!dbf_entry_is_timed(entry))
			continue;
		if (!first || entry->time < first->time)
			first = entry;
		if (!last || entry->time > last->time)
			last = entry;
		log->entries++;
	}
	log->first_time = wall_time(log, first);
	log->last_time = wall_time(log, last);
}

int dbf_load_log(struct dbf_source *source, const struct dbf_log *log,
		 struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);

	if (state->loaded)
		return 0;
	/* A source may only have lent it. */
	source = state->source;
	if (source->type->load &&
	    source->type->load(source, &state->log, err)) {
		dbf_store_free(&state->store);
		return -1;
	}
	count_records(state);
	state->loaded = true;
	return 0;
}

void dbf_log_unload(const struct dbf_log *log)
{
	dbf_store_free(&dbf_log_state(log)->store);
	dbf_log_state(log)->loaded = false;
}

/* Give the item at @index of @from a place in @to, and its new index. */
static bool move_name(const struct dbf_names *from, struct dbf_names *to,
		      uint32_t *index)
{
	const struct dbf_name *name = &from->items[*index];
	long moved = dbf_names_add(to, name->number, name->text, name->size);

	*index = (uint32_t)moved;
	return moved >= 0;
}

int dbf_source_trim(struct dbf_source *source, struct dbf_error *err)
{
	struct dbf_names callers = { 0 }, clocks = { 0 };
	bool ok = true;

	if (source->callers.count + source->clocks.count < TRIM_THRESHOLD)
		return 0;
	/* The keys of what was seen in a text hold the numbers of callers. */
	for (size_t i = 0; i < source->nr_logs; i++)
		if (dbf_log_state(source->logs[i])->follow.seen.count)
			return 0;
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_store *store =
			&dbf_log_state(source->logs[i])->follow.context;
		struct dbf_entry *entry = dbf_store_at(store, 0);

		for (; entry && ok; entry = dbf_store_next(store, entry)) {
			uint32_t clock = entry->clock - 1;

			ok = move_name(&source->callers, &callers,
				       &entry->caller) &&
			     (!entry->clock ||
			      move_name(&source->clocks, &clocks, &clock));
			entry->clock = clock + 1;
		}
	}
	dbf_names_free(&source->callers);
	dbf_names_free(&source->clocks);
	source->callers = callers;
	source->clocks = clocks;
	source->last_clock = 0;
	return ok ? 0 : dbf_fail_memory(err);
}
