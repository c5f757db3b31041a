// SPDX-License-Identifier: GPL-2.0
/*
 * The files of views. debugfs lets no operation start on a file that has been
 * removed, and its removal waits for those under way. So the log and the view
 * are alive in all but release, and an open file pins neither.
 */

#include <linux/slab.h>

#include "base/alloc.h"
#include "base/root.h"
#include "debugfs/debugfs.h"
#include "debugfs/read.h"
#include "log/list.h"
#include "view/printer.h"

struct open_view {
	struct dbf_file_reader reader;
	struct dbf_printer printer;
	bool is_past_prolog;
};

static int refill(struct dbf_file_reader *reader, bool is_first)
{
	struct open_view *open = container_of(reader, struct open_view, reader);
	struct dbf_printer *printer = &open->printer;

	reader->piece = printer->out;
	if (!open->is_past_prolog) {
		open->is_past_prolog = true;
		reader->length = dbf_printer_prolog(printer);
		return 1;
	}
	if (!dbf_printer_has_next(printer)) {
		int status = dbf_printer_start(printer);

		/* The text has no way to show a hole, so its end must. */
		if (!status && printer->snapshot->was_overtaken)
			return -ESTALE;
		if (status <= 0)
			return status;
	}
	reader->length = dbf_printer_next(printer);
	return 1;
}

static int view_release(struct inode *inode, struct file *file)
{
	struct open_view *open = file->private_data;

	if (open)
		dbf_printer_destroy(&open->printer);
	kfree(open);
	return 0;
}

static int view_open(struct inode *inode, struct file *file)
{
	const struct dbf_view_file *place = inode->i_private;
	struct open_view *open;
	int err;

	if (!(file->f_mode & FMODE_READ))
		return nonseekable_open(inode, file);

	open = kzalloc(sizeof(*open), DBF_GFP_READER);
	if (!open)
		return -ENOMEM;
	file->private_data = open;
	open->reader.refill = refill;
	mutex_init(&open->reader.lock);
	err = dbf_printer_init(&open->printer, place->log, place->view,
			       place->sized, dbf_root_shows_addresses(),
			       DBF_SNAPSHOT_IN_ORDER);
	if (err) {
		view_release(inode, file);
		return err;
	}
	return nonseekable_open(inode, file);
}

static ssize_t view_read(struct file *file, char __user *buf, size_t size,
			 loff_t *position)
{
	struct open_view *open = file->private_data;

	return dbf_file_read(&open->reader, buf, size, position);
}

static ssize_t view_write(struct file *file, const char __user *buf,
			  size_t size, loff_t *position)
{
	const struct dbf_view_file *place = file_inode(file)->i_private;
	struct debug_view *view = place->view;
	ssize_t result;

	if (!view->input_proc)
		return -EPERM;
	if (mutex_lock_killable(&place->log->input_lock))
		return -EINTR;
	result = view->input_proc(&place->log->info, view, file, buf, size,
				  position);
	mutex_unlock(&place->log->input_lock);
	return result;
}

static const struct file_operations view_fops = {
	.owner = THIS_MODULE,
	.open = view_open,
	.read = view_read,
	.write = view_write,
	.release = view_release,
};

static umode_t mode_of(const struct dbf_live_log *log,
		       const struct debug_view *view)
{
	umode_t useful = view->input_proc ? 0222 : 0;

	if (view->prolog_proc || view->header_proc || view->format_proc)
		useful |= 0444;
	return log->mode & useful;
}

static enum dbf_view_kind kind_of(const struct dbf_view_file *place)
{
	if (!place->view)
		return DBF_VIEW_NONE;
	if (place->view == dbf_abi(place->sized)->hex_ascii_view)
		return DBF_VIEW_HEX_ASCII;
	if (place->view == dbf_abi(place->sized)->sprintf_view)
		return DBF_VIEW_SPRINTF;
	if (place->view == dbf_abi(place->sized)->fields_view)
		return DBF_VIEW_FIELDS;
	return DBF_VIEW_CUSTOM;
}

/* Copies what a place now holds to the log's page. */
static void publish(const struct dbf_view_file *place, const char *name)
{
	struct dbf_live_log *log = place->log;
	unsigned int i = place - log->views;

	mutex_lock(&log->lock);
	/* A dump may come between any two stores, and goes by the kind. */
	WRITE_ONCE(log->page->view_kinds[i], DBF_VIEW_NONE);
	smp_wmb(); /* no kind while the name is half written */
	strscpy_pad(log->page->views[i], name, DBF_NAME_LEN);
	/* The whole name before its kind. */
	smp_store_release(&log->page->view_kinds[i], kind_of(place));
	dbf_seal_page(&log->page->header);
	mutex_unlock(&log->lock);
}

static struct dbf_view_file *find_place(struct dbf_live_log *log,
					const struct debug_view *view)
{
	unsigned int i;

	for (i = 0; i < DBF_MAX_LOG_VIEWS; i++)
		if (log->views[i].view == view)
			return &log->views[i];
	return NULL;
}

/* Returns why a log cannot have a view of this name, or NULL. */
static const char *check_name(const struct dbf_live_log *log, const char *name)
{
	unsigned int i;

	if (!*name || !strcmp(name, ".") || !strcmp(name, "..") ||
	    strpbrk(name, "/\n"))
		return "that is no file name";
	if (dbf_controls_has_name(name))
		return "the name is taken";
	for (i = 0; i < DBF_MAX_LOG_VIEWS; i++)
		if (!strcmp(log->page->views[i], name))
			return "the name is taken";
	return NULL;
}

/* Returns why it failed, or NULL. */
static const char *add(struct dbf_live_log *log, struct debug_view *view,
		       bool sized, const char *name)
{
	struct dbf_view_file *place = find_place(log, NULL);
	const char *problem = check_name(log, name);

	if (problem)
		return problem;
	if (!place)
		return "the log has as many views as it can";

	*place = (struct dbf_view_file){
		.log = log,
		.view = view,
		.sized = sized,
		.addresses = { (unsigned long)view,
			       (unsigned long)view->prolog_proc,
			       (unsigned long)view->header_proc,
			       (unsigned long)view->format_proc,
			       (unsigned long)view->input_proc },
	};
	place->file = debugfs_create_file(name, mode_of(log, view),
					  log->views_dir, place, &view_fops);
	if (dbf_root_error(place->file)) {
		place->view = NULL;
		return "cannot create its file";
	}
	publish(place, name);
	return NULL;
}

int dbf_register_view(debug_info_t *id, struct debug_view *view, bool sized)
{
	char name[DBF_NAME_LEN];
	const char *problem;
	struct dbf_live_log *log;

	if (!id)
		return 0;
	if (!view || dbf_log_is_early(dbf_log_of(id)))
		return -1;
	log = dbf_log_of(id);
	strscpy(name, view->name, sizeof(name));

	mutex_lock(&log->views_lock);
	problem = add(log, view, sized, name);
	mutex_unlock(&log->views_lock);
	if (problem)
		pr_err("%s: cannot register view '%s': %s\n", id->name, name,
		       problem);
	return problem ? -1 : 0;
}
EXPORT_SYMBOL(dbf_register_view);

static void remove(struct dbf_view_file *place)
{
	debugfs_remove(place->file);
	place->view = NULL;
}

int dbf_unregister_view(debug_info_t *id, struct debug_view *view)
{
	struct dbf_view_file *place;
	struct dbf_live_log *log;

	if (!id)
		return 0;
	log = dbf_log_of(id);
	if (dbf_log_is_early(log))
		return -1;

	mutex_lock(&log->views_lock);
	place = view ? find_place(log, view) : NULL;
	if (place) {
		remove(place);
		publish(place, "");
	}
	mutex_unlock(&log->views_lock);
	return place ? 0 : -1;
}
EXPORT_SYMBOL(dbf_unregister_view);

/* The log's page goes on naming them, for as long as the log lingers. */
void dbf_view_remove_all(struct dbf_live_log *log)
{
	unsigned int i;

	mutex_lock(&log->views_lock);
	for (i = 0; i < DBF_MAX_LOG_VIEWS; i++)
		if (log->views[i].view)
			remove(&log->views[i]);
	mutex_unlock(&log->views_lock);
}

static bool depends_on(const struct dbf_view_file *place,
		       const struct module *mod)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(place->addresses); i++)
		if (within_module(READ_ONCE(place->addresses[i]), mod))
			return READ_ONCE(place->view);
	return false;
}

static void remove_views_of(struct dbf_live_log *log, void *arg)
{
	struct module *mod = arg;
	unsigned int i;

	for (i = 0; i < DBF_MAX_LOG_VIEWS; i++) {
		struct dbf_view_file *place = &log->views[i];

		/* First without the lock, whose holder may wait for a reader. */
		if (!depends_on(place, mod))
			continue;
		mutex_lock(&log->views_lock);
		if (depends_on(place, mod)) {
			pr_warn("%s: removing view '%s', which %s left registered\n",
				log->info.name, log->page->views[i], mod->name);
			remove(place);
			publish(place, "");
		}
		mutex_unlock(&log->views_lock);
	}
}

/* Otherwise the next reader of such a view would call into freed memory. */
static int module_changed(struct notifier_block *block, unsigned long state,
			  void *mod)
{
	if (state == MODULE_STATE_GOING)
		dbf_list_for_each(remove_views_of, mod);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = {
	.notifier_call = module_changed,
};

int __init dbf_view_init(void)
{
	return register_module_notifier(&module_notifier);
}

void dbf_view_exit(void)
{
	unregister_module_notifier(&module_notifier);
}
