/* SPDX-License-Identifier: GPL-2.0-or-later */
/* libdbf: read the logs of dbf and s390dbf, wherever they are. */
#ifndef LIBDBF_H
#define LIBDBF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "libdbf_error.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Conventions
 *
 * A call that can fail takes a &struct dbf_error, which may be NULL, and
 * returns -1 or NULL. The library never prints and never exits.
 *
 * The library allocates every structure but &struct dbf_error and
 * &struct dbf_options, and later releases append members to them: read them
 * through the pointers you are given. Expect new values in every enum too.
 *
 * A source and its readers belong to one thread at a time.
 */

struct dbf_source;
struct dbf_query;
struct dbf_reader;

/* In place of a signed number that the source does not know. */
#define DBF_UNKNOWN (-2)
/* The area of a gap that belongs to its log as a whole. */
#define DBF_NO_AREA 0xffffU
/* The CPU of a kernel message that does not name one. */
#define DBF_NO_CPU 0xffffU
/* The level of a kernel message whose source does not tell it. */
#define DBF_NO_LEVEL 0xffU

/**
 * enum dbf_note_kind - what a note is about
 * @DBF_NOTE_INFO: worth knowing, but normal: skipped prose, a clock step
 * @DBF_NOTE_DAMAGE: part of the source cannot be read
 */
enum dbf_note_kind {
	DBF_NOTE_INFO,
	DBF_NOTE_DAMAGE,
};

/**
 * struct dbf_options - optional arguments of dbf_open()
 * @size: sizeof(struct dbf_options), so that members can be added
 * @note: gets one sentence for each problem that does not end the reading
 * @progress: called during long work; @total is 0 where it is not known, and
 *	a last call with a NULL @what ends the work
 * @context: handed to both callbacks
 * @instance: which loading of the module to read, of several in a dump: the
 *	8 hex digits by which a note names it; NULL for the current one
 * @previous: read the logs that the last boot left in reserved memory
 */
struct dbf_options {
	size_t size;
	void (*note)(void *context, enum dbf_note_kind kind, const char *text);
	void (*progress)(void *context, const char *what, uint64_t done,
			 uint64_t total);
	void *context;
	const char *instance;
	bool previous;
};

/**
 * enum dbf_context - what kind of code was running
 * @DBF_CONTEXT_UNKNOWN: the source does not say
 * @DBF_CONTEXT_TASK: a task
 * @DBF_CONTEXT_SOFTIRQ: a soft interrupt
 * @DBF_CONTEXT_HARDIRQ: an interrupt handler
 * @DBF_CONTEXT_NMI: a non-maskable interrupt
 */
enum dbf_context {
	DBF_CONTEXT_UNKNOWN,
	DBF_CONTEXT_TASK,
	DBF_CONTEXT_SOFTIRQ,
	DBF_CONTEXT_HARDIRQ,
	DBF_CONTEXT_NMI,
};

/**
 * struct dbf_stop - what stopped logging or the kernel; unknown strings are NULL
 * @reason: "sysctl", "driver", "oops", "panic", "reboot", or "shutdown" for a
 *	reboot that began and was never completed
 * @task: the name of the task that was running
 * @symbol: @ip as ``function+0x1a [module]``
 * @words: the kernel's own reason, such as the text of a panic
 * @time: nanoseconds since 1970, or 0
 * @monotonic: the same moment by ``CLOCK_MONOTONIC``, or 0
 * @ip: the instruction pointer of an oops, else the caller, or 0
 * @cpu: on which it happened, or %DBF_UNKNOWN
 * @pid: of @task, or %DBF_UNKNOWN
 * @context: for an oops, of the code that faulted
 */
struct dbf_stop {
	const char *reason;
	const char *task;
	const char *symbol;
	const char *words;
	int64_t time;
	int64_t monotonic;
	uint64_t ip;
	int cpu;
	int pid;
	enum dbf_context context;
};

/**
 * enum dbf_shortage - what the module has run out of, as bits
 * @DBF_SHORTAGE_CALLERS: some entries have no caller
 * @DBF_SHORTAGE_TEXTS: some callers have no name
 * @DBF_SHORTAGE_STEPS: the oldest entries may show a wrong wall time
 * @DBF_SHORTAGE_LINGER: a closed log with evidence was freed
 * @DBF_SHORTAGE_REGION: some pages will not survive a reset
 */
enum dbf_shortage {
	DBF_SHORTAGE_CALLERS = 0x1,
	DBF_SHORTAGE_TEXTS = 0x2,
	DBF_SHORTAGE_STEPS = 0x4,
	DBF_SHORTAGE_LINGER = 0x8,
	DBF_SHORTAGE_REGION = 0x10,
};

/**
 * struct dbf_info - a source as a whole; unknown strings are NULL
 * @name: its path, for messages
 * @kind: what it was recognised as, such as "live", "tree" or "text"
 * @release: the kernel's release
 * @arch: the kernel's architecture
 * @stop_reason: why logging stopped, such as "oops"
 * @stop_time: when it stopped, in nanoseconds since 1970, or 0
 * @boot_time: the time at which printk's clock read zero, or 0
 * @format_version: of the module's memory format, or 0
 * @active: debug_active: 1, 0 or %DBF_UNKNOWN
 * @stoppable: debug_stoppable: 1, 0 or %DBF_UNKNOWN
 * @damaged: a %DBF_NOTE_DAMAGE note was given; ask after reading
 * @host: the machine's name
 * @clock: how writers get the time: "kernel", "counter" or "distrusted"
 * @stop: the details of @stop_reason, or NULL
 * @end: the last oops, panic or reboot, even if logging went on; or NULL
 * @taint: as in /proc/sys/kernel/tainted, or %DBF_UNKNOWN
 * @alive_time: the last time at which the module is known to have run, or 0
 * @alive_monotonic: the same moment by ``CLOCK_MONOTONIC``, or 0
 * @shortages: bits of &enum dbf_shortage
 * @previous: it is what a boot that has ended left in reserved memory
 * @running: it is the running system, and not a copy of its files
 * @incidents: how many there have been, or %DBF_UNKNOWN
 * @unsaved: how many of them are not yet released, or %DBF_UNKNOWN
 */
struct dbf_info {
	const char *name;
	const char *kind;
	const char *release;
	const char *arch;
	const char *stop_reason;
	int64_t stop_time;
	int64_t boot_time;
	int format_version;
	int active;
	int stoppable;
	bool damaged;
	const char *host;
	const char *clock;
	const struct dbf_stop *stop;
	const struct dbf_stop *end;
	int64_t taint;
	int64_t alive_time;
	int64_t alive_monotonic;
	unsigned int shortages;
	bool previous;
	bool running;
	int64_t incidents;
	int64_t unsaved;
};

/**
 * struct dbf_incident_info - a failure that made dbf.ko keep its evidence
 * @number: from 1, within one loading of dbf.ko
 * @time: nanoseconds since 1970
 * @monotonic: the same moment by ``CLOCK_MONOTONIC``, or 0
 * @printk_time: the time that printk would have shown, or 0
 * @kind: "error", "warning", "match", "exception", "device" or "oops"
 * @words: its cause, in the words of the kernel or the driver; may be empty
 * @logs: the names of the logs that it moved to their next area, then NULL
 * @released: the running system has been told that it is saved
 */
struct dbf_incident_info {
	uint64_t number;
	int64_t time;
	int64_t monotonic;
	int64_t printk_time;
	const char *kind;
	const char *words;
	const char *const *logs;
	bool released;
};

/**
 * struct dbf_property - a fact about a source, which a saved file carries
 * @key: its name
 * @value: any text
 */
struct dbf_property {
	const char *key;
	const char *value;
};

/**
 * struct dbf_log - one log; any signed number may be %DBF_UNKNOWN
 * @name: as registered
 * @views: the names of its views, then NULL
 * @level: 0 to 6, or -1 for off
 * @areas: how many areas it has
 * @pages: pages per ring
 * @buf_size: data bytes in a slot
 * @word_size: bytes in a pointer of its kernel
 * @closed: its driver has unregistered it
 * @written: slots ever written
 * @overwritten: slots that newer entries replaced
 * @dropped: entries that a writer had to give up
 * @cut: entries that were too long and were cut
 * @entries: entries that can be read
 * @lost: slots in all its gaps
 * @first_time: time of the oldest entry, or 0
 * @last_time: time of the newest entry, or 0
 * @rings: rings per area; more than 1 if it has had rings per CPU
 * @kept_area: the area that holds its first exception and is kept, or -1
 * @stopped: the operator has stopped this log alone
 * @keep_first: the area that its first exception leaves is kept
 * @per_cpu: each CPU writes to a ring of its own
 * @has_pid: its entries have a pid
 * @kernel: it holds the kernel's own messages, or the list of incidents
 * @persistent: it lies in reserved memory, and will survive a reset
 * @payload: it may hold buffers and secrets that are withheld by default
 * @sites: in a module's log, how many debug calls it was built with
 * @bytes: the memory of its rings
 * @flags: all of its ``DBF_LOG_*``, as in dbf_format.h
 *
 * Members from @written to @last_time are set by dbf_load_log(), as are those
 * that a text source has to work out from the entries.
 */
struct dbf_log {
	const char *name;
	const char *const *views;
	int level;
	int areas;
	int pages;
	int buf_size;
	int word_size;
	bool closed;
	int64_t written;
	int64_t overwritten;
	int64_t dropped;
	int64_t cut;
	int64_t entries;
	int64_t lost;
	int64_t first_time;
	int64_t last_time;
	int rings;
	int kept_area;
	bool stopped;
	bool keep_first;
	bool per_cpu;
	bool has_pid;
	bool kernel;
	bool persistent;
	bool payload;
	int sites;
	int64_t bytes;
	uint32_t flags;
};

/**
 * enum dbf_record_kind - what a record holds; skip kinds you do not know
 * @DBF_RECORD_TEXT: an entry with a message
 * @DBF_RECORD_DATA: an entry with raw bytes
 * @DBF_RECORD_GAP: entries are missing here; only @log, @area, @lost, @loss
 *	and the @time of a neighbouring entry are set
 * @DBF_RECORD_LINE: a line of a view that lacks the default header; only
 *	@log, @data and @size are set
 * @DBF_RECORD_INCIDENT: an incident, if the query asks for "incidents"; only
 *	@log, @incident, the times, and its words as @data and @size are set
 */
enum dbf_record_kind {
	DBF_RECORD_TEXT,
	DBF_RECORD_DATA,
	DBF_RECORD_GAP,
	DBF_RECORD_LINE,
	DBF_RECORD_INCIDENT,
};

/**
 * enum dbf_loss - why entries are missing
 * @DBF_LOSS_UNKNOWN: the source does not say
 * @DBF_LOSS_OVERWRITTEN: newer entries replaced them
 * @DBF_LOSS_DROPPED: their writer found its slot taken and gave way
 * @DBF_LOSS_UNFINISHED: they were half written at the crash
 * @DBF_LOSS_DAMAGED: the dump or file lacks them
 * @DBF_LOSS_OMITTED: the console was given only the newest entries
 */
enum dbf_loss {
	DBF_LOSS_UNKNOWN,
	DBF_LOSS_OVERWRITTEN,
	DBF_LOSS_DROPPED,
	DBF_LOSS_UNFINISHED,
	DBF_LOSS_DAMAGED,
	DBF_LOSS_OMITTED,
};

/**
 * enum dbf_value_kind - what a field holds; take others as %DBF_VALUE_TEXT
 * @DBF_VALUE_UNSIGNED: a number, or a value of an enum that has no name
 * @DBF_VALUE_SIGNED: a number to be cast to int64_t
 * @DBF_VALUE_BOOL: 0 or 1
 * @DBF_VALUE_NAMED: a number that its text names: of an enum, or flags
 * @DBF_VALUE_TEXT: characters, and no number
 * @DBF_VALUE_BYTES: bytes, whose text is hex, and no number
 */
enum dbf_value_kind {
	DBF_VALUE_UNSIGNED,
	DBF_VALUE_SIGNED,
	DBF_VALUE_BOOL,
	DBF_VALUE_NAMED,
	DBF_VALUE_TEXT,
	DBF_VALUE_BYTES,
};

/**
 * struct dbf_value - one field of an entry, as its driver has described it
 * @name: of the field
 * @text: the value as it is printed, but without quotes or escapes
 * @number: the value, in this host's byte order
 * @kind: what it holds
 */
struct dbf_value {
	const char *name;
	const char *text;
	uint64_t number;
	enum dbf_value_kind kind;
};

/**
 * struct dbf_record - an entry, or a gap between entries
 * @log: the log that holds it
 * @data: the message without its final newline, or the raw bytes; a NUL
 *	follows either
 * @size: bytes in @data
 * @symbol: the caller as ``function+0x1a [module]``, or NULL
 * @time: nanoseconds since 1970
 * @caller: the caller's address, or 0
 * @lost: size of a gap in slots, or %DBF_UNKNOWN
 * @kind: what it holds
 * @loss: the cause of a gap
 * @area: its area
 * @cpu: the CPU that wrote it, or %DBF_NO_CPU
 * @level: 0 to 6; of a kernel message, printk's 0 to 7 or %DBF_NO_LEVEL
 * @exception: it was logged as an exception
 * @cut: it was too long, and its end is missing
 * @newline: the message ended in a newline
 * @monotonic: its time by ``CLOCK_MONOTONIC``, or 0
 * @printk_time: the time that printk would have shown, or 0
 * @context: in which it was written
 * @pid: of the task that was running, if its log has pids
 * @fields: of raw bytes that the log describes: their fields, then NULL; or NULL
 * @text: raw bytes as their fields or their driver's view print them, or NULL
 * @after_skip: a query for the entries around matches left out the one before
 * @incident: of a %DBF_RECORD_INCIDENT, else NULL
 */
struct dbf_record {
	const struct dbf_log *log;
	const char *data;
	size_t size;
	const char *symbol;
	int64_t time;
	uint64_t caller;
	int64_t lost;
	enum dbf_record_kind kind;
	enum dbf_loss loss;
	unsigned int area;
	unsigned int cpu;
	unsigned int level;
	bool exception;
	bool cut;
	bool newline;
	int64_t monotonic;
	int64_t printk_time;
	enum dbf_context context;
	unsigned int pid;
	const struct dbf_value *const *fields;
	const char *text;
	bool after_skip;
	const struct dbf_incident_info *incident;
};

/**
 * dbf_version() - the library's release, such as "1.0"
 */
const char *dbf_version(void);

/**
 * dbf_open() - open a source, recognising it by its content
 * @path: a file or directory, "-" for standard input, NULL for this system
 * @options: may be NULL
 * @err: filled on failure; its errnum is ``ENODEV`` if this system has no dbf.ko
 *	loaded, or no logs of a previous boot
 */
struct dbf_source *dbf_open(const char *path, const struct dbf_options *options,
			    struct dbf_error *err);

/**
 * dbf_open_all() - open several paths as one source
 * @paths: as for dbf_open(), but none NULL
 * @count: how many; with 0 this system is opened
 * @options: may be NULL
 * @err: filled on failure
 *
 * The pieces of one dump, or of one pstore record, are joined. The logs of
 * different sources stand side by side, and a name that comes again gets ``~2``,
 * ``~3`` and so on. Such a source does not grow.
 */
struct dbf_source *dbf_open_all(const char *const *paths, size_t count,
				const struct dbf_options *options,
				struct dbf_error *err);

/**
 * dbf_close() - free a source and its logs, after its readers
 * @source: may be NULL
 */
void dbf_close(struct dbf_source *source);

/**
 * dbf_source_info() - describe a source
 * @source: an open source
 */
const struct dbf_info *dbf_source_info(const struct dbf_source *source);

/**
 * dbf_log_at() - a source's logs, in the order of their names
 * @source: an open source
 * @index: from 0
 *
 * The kernel's own messages are not among them: a query asks for those.
 *
 * Return: a log that lives as long as @source, or NULL past the last.
 */
const struct dbf_log *dbf_log_at(const struct dbf_source *source, size_t index);

/**
 * dbf_incident_at() - a source's incidents, oldest first
 * @source: an open source
 * @index: from 0
 *
 * dbf.ko keeps the first one that is not saved and the latest, so their numbers
 * may have holes. On the running system, reading them needs ``CAP_SYSLOG``.
 *
 * Return: an incident that lives as long as @source, or NULL past the last.
 */
const struct dbf_incident_info *dbf_incident_at(const struct dbf_source *source,
						size_t index);

/**
 * dbf_property_at() - a source's properties, in the order of their adding
 * @source: an open source
 * @index: from 0
 *
 * Return: a property, until the next dbf_property_add(); or NULL past the last.
 */
const struct dbf_property *dbf_property_at(const struct dbf_source *source,
					   size_t index);

/**
 * dbf_property_add() - give a source a property, for dbf_save() to write
 * @source: an open source
 * @key: is copied; a property of that name is replaced
 * @value: is copied; NULL removes the property
 * @err: filled on failure
 */
int dbf_property_add(struct dbf_source *source, const char *key,
		     const char *value, struct dbf_error *err);

/**
 * dbf_load_log() - read a log, to complete its counters and time span
 * @source: an open source
 * @log: one of its logs
 * @err: filled on failure
 *
 * Readers do this themselves. A log is read once, so all readers of a live
 * source see the same snapshot.
 */
int dbf_load_log(struct dbf_source *source, const struct dbf_log *log,
		 struct dbf_error *err);

/**
 * dbf_query_new() - a query that chooses every entry of every log
 * @err: filled on failure
 */
struct dbf_query *dbf_query_new(struct dbf_error *err);

/**
 * dbf_query_set() - narrow a query
 * @query: the query
 * @key: "log", or the name of an option of ``dbf show`` that chooses entries
 * @value: as on that command line; "1" or "0" for an option that takes none
 * @err: filled on failure
 *
 * Each "log", "name", "caller" and "context" adds a choice, and each "where" a
 * condition. Any other key replaces its earlier value: "view", "level", "cpu",
 * "area", "pid", "since", "until", "grep", "ignore-case", "invert-match",
 * "before", "after", "tail", "exceptions", "dmesg" and "reverse".
 *
 * These keys have no option of their name and meaning:
 *
 * - "log" is a glob. So is "name", but a plain NAME also chooses its driver's
 *   logs: ``NAME-*``, and ``NAME_*`` if no log is called NAME.
 * - With "incidents", each incident comes as a record in its place. Only the
 *   times and "tail" leave one out.
 * - With "local", times that name no zone are local ones.
 * - With "forget", dbf_poll() frees the logs that are gone and the incidents
 *   that it has given, so that a follower does not grow: keep no pointer to
 *   either across that call.
 * - "position" is a text from dbf_reader_position(), or empty for none.
 */
int dbf_query_set(struct dbf_query *query, const char *key, const char *value,
		  struct dbf_error *err);

/**
 * dbf_query_free() - free a query, after the readers that use it
 * @query: may be NULL
 */
void dbf_query_free(struct dbf_query *query);

/**
 * dbf_read() - start reading the chosen entries, merged by time
 * @source: an open source
 * @query: NULL for everything; a glob that matches no log is an error
 * @err: filled on failure
 */
struct dbf_reader *dbf_read(struct dbf_source *source,
			    const struct dbf_query *query,
			    struct dbf_error *err);

/**
 * dbf_follow() - like dbf_read(), for a reader that will call dbf_poll()
 * @source: an open source, which this reader uses up: it can have no other
 * @query: NULL for everything; its globs may match logs that appear later
 * @err: filled on failure
 */
struct dbf_reader *dbf_follow(struct dbf_source *source,
			      const struct dbf_query *query,
			      struct dbf_error *err);

/**
 * dbf_next() - take the next record
 * @reader: the reader
 * @record: set to a record that is valid until the next call on @reader
 * @err: filled on failure
 *
 * Return: 1 with a record, 0 at the end, -1 on failure.
 */
int dbf_next(struct dbf_reader *reader, const struct dbf_record **record,
	     struct dbf_error *err);

/**
 * dbf_poll() - fetch what was logged since, without waiting
 * @reader: from dbf_follow(), after dbf_next() has returned 0
 * @err: filled on failure
 *
 * A follower of the running system goes on when dbf.ko is unloaded and loaded
 * again. Between calls it holds open only the logs of drivers, so it lets dbf.ko
 * go one call after the last of those has gone.
 *
 * Return: 1 when dbf_next() may be called again, 0 for a source that cannot
 * grow, -1 on failure.
 */
int dbf_poll(struct dbf_reader *reader, struct dbf_error *err);

/**
 * dbf_reader_position() - how far a follower of the running system has come
 * @reader: from dbf_follow(), after dbf_next() has returned 0
 * @err: filled on failure
 *
 * A later follower whose query has this "position" gives each entry and incident
 * after it once, and a gap for what was overwritten, flushed or unregistered
 * meanwhile. In another loading of dbf.ko, it starts at the beginning.
 *
 * Return: a text for the caller to free().
 */
char *dbf_reader_position(const struct dbf_reader *reader,
			  struct dbf_error *err);

/**
 * dbf_reader_free() - free a reader
 * @reader: may be NULL
 */
void dbf_reader_free(struct dbf_reader *reader);

/**
 * dbf_write_view() - print a log as its view file would, area by area
 * @source: an open source
 * @log: one of its logs
 * @view: "hex_ascii", "sprintf", "ascii", "ebcdic", "hex", or a driver's own
 *	view where the source has its text
 * @out: where to print
 * @err: filled on failure
 */
int dbf_write_view(struct dbf_source *source, const struct dbf_log *log,
		   const char *view, FILE *out, struct dbf_error *err);

/**
 * dbf_extract() - write every log as DIR/LOG/{VIEW...,level,pages}
 * @source: an open source
 * @dir: a new or empty directory
 * @err: filled on failure
 */
int dbf_extract(struct dbf_source *source, const char *dir,
		struct dbf_error *err);

/**
 * dbf_save() - write a whole source as one file that dbf_open() reads
 * @source: an open source
 * @out: where to write; it is flushed
 * @err: filled on failure
 */
int dbf_save(struct dbf_source *source, FILE *out, struct dbf_error *err);

/**
 * dbf_save_query() - like dbf_save(), for a part of a source
 * @source: an open source
 * @query: chooses by "log", "name", "since" and "until", and adds the kernel's
 *	messages with "dmesg"; any other filter is an error
 * @out: where to write; it is flushed
 * @err: filled on failure
 *
 * If logs are named, only the incidents that moved one of them, or came from one,
 * are saved.
 */
int dbf_save_query(struct dbf_source *source, const struct dbf_query *query,
		   FILE *out, struct dbf_error *err);

#ifdef __cplusplus
}
#endif

#endif /* LIBDBF_H */
