// SPDX-License-Identifier: GPL-2.0
/* The files stats and .status, which dbf_stream.h specifies. */

#include <linux/capability.h>
#include <linux/ctype.h>
#include <linux/seq_file.h>

#include "base/anchor.h"
#include "base/region.h"
#include "base/root.h"
#include "debugfs/debugfs.h"
#include "log/list.h"
#include "log/stop.h"
#include "message/dictionary.h"

struct dbf_incidents dbf_incidents;

static void show_views(struct seq_file *file, const struct dbf_log_page *page)
{
	static const char *const kinds[] = {
		[DBF_VIEW_CUSTOM] = "custom",
		[DBF_VIEW_HEX_ASCII] = "hex_ascii",
		[DBF_VIEW_SPRINTF] = "sprintf",
		[DBF_VIEW_FIELDS] = "fields",
	};
	unsigned int i;

	for (i = 0; i < DBF_MAX_LOG_VIEWS; i++)
		if (page->view_kinds[i] != DBF_VIEW_NONE)
			seq_printf(file, "view %s %s\n",
				   kinds[page->view_kinds[i]], page->views[i]);
}

static void show_counter(struct seq_file *file, const char *key, u64 *counter)
{
	seq_printf(file, "%s %lld\n", key,
		   atomic64_read(dbf_log_counter(counter)));
}

static int stats_show(struct seq_file *file, void *unused)
{
	struct dbf_live_log *log = file->private;
	const struct dbf_area *active;
	struct dbf_log_totals totals;

	mutex_lock(&log->lock);
	active = READ_ONCE(log->active);
	totals = dbf_log_totals(log);
	seq_printf(file, "name %s\n", log->info.name);
	seq_printf(file, "id %u\n", dbf_log_id(log));
	seq_printf(file, "closed %d\n", dbf_log_is_closed(log));
	seq_printf(file, "level %d\n", READ_ONCE(log->info.level));
	seq_printf(file, "pages %d\n", log->info.pages_per_area);
	seq_printf(file, "areas %d\n", log->info.nr_areas);
	seq_printf(file, "rings %u\n", log->storage->shape.nr_rings);
	seq_printf(file, "buf_size %d\n", log->info.buf_size);
	seq_printf(file, "active_area %u\n", active ? active->number : 0);
	seq_printf(file, "kept_area %d\n", READ_ONCE(log->page->kept_area));
	seq_printf(file, "flags %u\n", log->page->flags);
	show_views(file, log->page);
	seq_printf(file, "written %llu\n", totals.written);
	seq_printf(file, "flushed %llu\n", totals.flushed);
	seq_printf(file, "overwritten %llu\n", totals.overwritten);
	show_counter(file, "dropped", &log->page->dropped);
	show_counter(file, "cut", &log->page->cut);
	show_counter(file, "unknown_callers", &log->page->unknown_callers);
	mutex_unlock(&log->lock);
	return 0;
}

static int stats_open(struct inode *inode, struct file *file)
{
	struct dbf_live_log *log = inode->i_private;

	return dbf_root_permit(inode, log->mode) ?:
		       single_open(file, stats_show, log);
}

static const struct file_operations stats_fops = {
	.owner = THIS_MODULE,
	.open = stats_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};

/* A log's directory under dbf/, with the files that a closed log has too. */
int dbf_stats_create_dir(struct dbf_live_log *log, const char *name)
{
	struct dentry *dir = debugfs_create_dir(name, dbf_root_streams);

	log->streams_dir = dir;
	return dbf_root_error(dir) ?:
		       dbf_root_error(dbf_records_create(log, "records", dir)) ?:
		       dbf_root_error(
			       debugfs_create_file("stats", DBF_ROOT_READABLE,
						   dir, log, &stats_fops));
}

static void show_text(struct seq_file *file, const char *key, const char *text)
{
	seq_printf(file, "%s ", key);
	for (; *text; text++)
		seq_putc(file, isascii(*text) && iscntrl(*text) ? ' ' : *text);
	seq_putc(file, '\n');
}

static void show_stop(struct seq_file *file, const struct dbf_incident *stop)
{
	/* Pairs with the release in dbf_cause_record(). */
	if (smp_load_acquire(&stop->reason) == DBF_STOP_NONE)
		return;
	seq_printf(file, "stop_monotonic %llu\n", stop->monotonic);
	seq_printf(file, "stop_cpu %u\n", stop->cpu);
	seq_printf(file, "stop_pid %u\n", stop->pid);
	seq_printf(file, "stop_context %u\n", stop->context);
	show_text(file, "stop_task", stop->task);
	show_text(file, "stop_symbol", stop->symbol);
	if (dbf_root_shows_addresses())
		seq_printf(file, "stop_ip %llu\n", stop->ip);
	if (ns_capable_noaudit(&init_user_ns, CAP_SYSLOG))
		show_text(file, "stop_words", stop->words);
}

static void show_region(struct seq_file *file)
{
	seq_printf(file, "region_bytes %zu\n", dbf_region.own.size);
	seq_printf(file, "region_room %lu\n", dbf_region_room() << PAGE_SHIFT);
	if (dbf_region.problem)
		seq_printf(file, "region_problem %s\n", dbf_region.problem);
}

static void show_mirror(struct seq_file *file)
{
	struct dbf_live_log *log;

	preempt_disable();
	dbf_list_for_each_log(log)
		if (dbf_log_has_flag(log, DBF_LOG_DMESG))
			break;
	seq_printf(file, "kmsg_written %llu\n",
		   log ? dbf_log_totals(log).written : 0);
	preempt_enable();
}

static int status_show(struct seq_file *file, void *unused)
{
	dbf_anchor_refresh();
	seq_printf(file, "version %d\n", DBF_FORMAT_VERSION);
	seq_printf(file, "root %s\n", dbf_root_name);
	seq_printf(file, "release %s\n", dbf_anchor->release);
	seq_printf(file, "arch %s\n", dbf_anchor->arch);
	show_text(file, "host", dbf_anchor->host);
	seq_printf(file, "taint %llu\n", dbf_anchor->taint);
	seq_printf(file, "page_size %lu\n", PAGE_SIZE);
	seq_printf(file, "word_size %zu\n", sizeof(long));
	seq_printf(file, "load_time %llu\n", dbf_anchor->load_time);
	seq_printf(file, "boot_offset %lld\n", dbf_anchor->boot_offset);
	seq_printf(file, "alive_time %llu\n", dbf_anchor->alive_time);
	seq_printf(file, "alive_monotonic %llu\n", dbf_anchor->alive_monotonic);
	seq_printf(file, "clock %u\n", dbf_anchor->clock);
	seq_printf(file, "shortages %u\n", dbf_anchor->shortages);
	seq_printf(file, "active %d\n", READ_ONCE(dbf_active));
	seq_printf(file, "stoppable %d\n", READ_ONCE(dbf_stoppable));
	seq_printf(file, "stop_reason %u\n", dbf_anchor->stop_reason);
	seq_printf(file, "stop_time %llu\n", dbf_anchor->stop_time);
	show_stop(file, &dbf_anchor->stop);
	seq_printf(file, "dictionary_bytes %zu\n", dbf_dictionary_size());
	show_region(file);
	show_mirror(file);
	seq_printf(file, "incidents %u\n", READ_ONCE(dbf_incidents.count));
	seq_printf(file, "incidents_saved %u\n",
		   READ_ONCE(dbf_incidents.saved));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(status);

static struct dentry *status_file;

int __init dbf_stats_init(void)
{
	status_file = debugfs_create_file(".status", 0444, dbf_root_streams,
					  NULL, &status_fops);
	return dbf_root_error(status_file);
}

void dbf_stats_exit(void)
{
	debugfs_remove(status_file);
}
