// SPDX-License-Identifier: GPL-2.0-or-later
/* A tar or zip file with the tree somewhere in it, read in one pass. */
#include "lib/open.h"
#include "lib/text/views.h"

static bool archive_probe(const unsigned char *head, size_t size)
{
	return (size >= 4 && !memcmp(head, "PK\3\4", 4)) ||
	       (size >= 262 && !memcmp(head + 257, "ustar", 5));
}

#ifdef HAVE_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

#include "lib/text/header.h"
#include "lib/text/tree.h"
#include "util/lines.h"

/* The text of all views is held in memory. */
#define TEXT_LIMIT ((size_t)1 << 30)

struct held_file {
	char *path;
	struct dbf_buf text;
};

struct unpacker {
	struct dbf_source *source;
	struct dbf_tree tree;
	size_t kept;
	/* The files of one directory, until it shows whether it is a log's. */
	struct dbf_buf dir;
	struct held_file *files;
	size_t nr_files, files_room;
	int controls;
	bool marked;
};

/* One archive that is being read. */
struct level {
	struct archive *archive;
	struct dbf_input *in;
	bool broken;
	char block[65536];
};

static la_ssize_t feed_archive(struct archive *archive, void *data,
			       const void **block)
{
	struct level *level = data;
	struct dbf_error cause;
	ssize_t got = dbf_input_read(level->in, level->block,
				     sizeof(level->block), &cause);

	if (got < 0)
		archive_set_error(archive, EIO, "%s", cause.text);
	*block = level->block;
	return got;
}

static const char *complaint(struct archive *archive)
{
	const char *text = archive_error_string(archive);

	return text ? text : "no cause given";
}

/* What can be read of a damaged member is still worth having. */
static ssize_t read_member(struct dbf_input *in, void *to, size_t size,
			   struct dbf_error *err)
{
	struct level *level = in->state;
	la_ssize_t got = archive_read_data(level->archive, to, size);

	(void)err;
	if (got >= 0)
		return got;
	in->damage = complaint(level->archive);
	return 0;
}

static int leave_directory(struct unpacker *unpacker, struct dbf_error *err)
{
	struct dbf_log *log = NULL;
	int ret = 0;

	if (unpacker->marked || unpacker->controls >= 2) {
		log = dbf_tree_log(unpacker->source, &unpacker->tree,
				   unpacker->dir.data, err);
		ret = log ? 0 : -1;
	}
	for (size_t i = 0; i < unpacker->nr_files; i++) {
		struct held_file *file = &unpacker->files[i];

		if (log && !ret)
			ret = dbf_tree_add_file(log, file->path, &file->text,
						err);
		unpacker->kept -= file->text.size;
		dbf_buf_free(&file->text);
		free(file->path);
	}
	unpacker->nr_files = 0;
	unpacker->controls = 0;
	unpacker->marked = false;
	return ret;
}

static int enter_directory(struct unpacker *unpacker, const char *path,
			   struct dbf_error *err)
{
	const char *name = strrchr(path, '/') + 1;
	size_t size = (size_t)(name - 1 - path);
	struct dbf_buf *dir = &unpacker->dir;

	if (!dir->data || dir->size != size ||
	    memcmp(dir->data, path, size) != 0) {
		if (leave_directory(unpacker, err))
			return -1;
		dir->size = 0;
		dbf_buf_add(dir, path, size);
		if (dir->failed)
			return dbf_fail_memory(err);
	}
	unpacker->controls += !strcmp(name, "level") || !strcmp(name, "pages");
	unpacker->marked |=
		dbf_tree_marks_log(path) ||
		dbf_names_find(&unpacker->tree.dirs, 0, path, size) >= 0;
	return 0;
}

/* Stops in a line that is too long, which the parser will then refuse. */
static int read_text(struct unpacker *unpacker, struct dbf_input *in,
		     struct dbf_buf *text, struct dbf_error *err)
{
	size_t line = 0;
	char chunk[4096];
	ssize_t got;

	do {
		got = dbf_input_read(in, chunk, sizeof(chunk), err);
		if (got < 0)
			return -1;
		dbf_buf_add(text, chunk, (size_t)got);
		if (text->failed)
			return dbf_fail_memory(err);
		unpacker->kept += (size_t)got;
		if (unpacker->kept > TEXT_LIMIT)
			return dbf_fail(
				err,
				"%s: the views in this archive pass the limit of 1 GiB (unpack it, and name the directory)",
				in->name);
		line = memchr(chunk, '\n', (size_t)got) ? 0 :
							  line + (size_t)got;
	} while (got && line <= DBF_LINE_LIMIT);
	return 0;
}

static int hold_file(struct unpacker *unpacker, struct dbf_input *in,
		     struct dbf_error *err)
{
	struct held_file *files =
		dbf_array_grow(unpacker->files, &unpacker->files_room,
			       unpacker->nr_files, sizeof(*files));
	struct held_file *file;

	if (!files)
		return dbf_fail_memory(err);
	unpacker->files = files;
	file = &files[unpacker->nr_files];
	*file = (struct held_file){ .path = strdup(in->name) };
	if (!file->path)
		return dbf_fail_memory(err);
	unpacker->nr_files++;
	return read_text(unpacker, in, &file->text, err);
}

/* Of the large files in a support archive, few can be views. */
static bool may_be_view(const struct unpacker *unpacker,
			const unsigned char *head, size_t size)
{
	return unpacker->marked || unpacker->controls ||
	       size < DBF_INPUT_HEAD || dbf_head_has_entry(head, size);
}

static struct level *open_level(struct dbf_input *in, struct dbf_error *err)
{
	struct level *level = calloc(1, sizeof(*level));

	if (level)
		level->archive = archive_read_new();
	if (!level || !level->archive) {
		free(level);
		dbf_fail_memory(err);
		return NULL;
	}
	level->in = in;
	archive_read_support_format_tar(level->archive);
	archive_read_support_format_zip_streamable(level->archive);
	level->broken = archive_read_open(level->archive, level, NULL,
					  feed_archive, NULL) < ARCHIVE_WARN;
	return level;
}

/* The outermost input belongs to the source, and dbf_open() reports on it. */
static void close_level(struct dbf_source *source, struct level *level)
{
	struct dbf_input *in = level->in;

	if (level->broken)
		dbf_damage(
			source,
			"%s: the archive is truncated or damaged (%s): logs may be missing",
			in->name, complaint(level->archive));
	else if (in != source->input && in->damage)
		dbf_damage(source, "%s: %s", in->name, in->damage);
	archive_read_free(level->archive);
	if (in != source->input)
		dbf_input_close(in);
	free(level);
}

/* The path of the next plain file, or NULL at the end. */
static const char *next_member(struct level *level)
{
	while (!level->broken) {
		struct archive_entry *entry;
		int status = archive_read_next_header(level->archive, &entry);
		const char *path;

		if (status == ARCHIVE_EOF)
			break;
		level->broken = status < ARCHIVE_WARN ||
				status == ARCHIVE_RETRY;
		path = level->broken ? NULL : archive_entry_pathname(entry);
		if (path && archive_entry_filetype(entry) == AE_IFREG)
			return path;
	}
	return NULL;
}

/* Its name is its path behind the archive's. */
static struct dbf_input *open_member(struct level *level, const char *path,
				     struct dbf_error *err)
{
	struct dbf_buf name = { 0 };
	struct dbf_input *in = NULL;

	while (!strncmp(path, "./", 2))
		path += 2;
	dbf_buf_printf(&name, "%s/%s", level->in->name, path);
	if (name.failed)
		dbf_fail_memory(err);
	else
		in = dbf_input_new(name.data, err);
	dbf_buf_free(&name);
	if (in) {
		in->read = read_member;
		in->state = level;
	}
	return in;
}

/* Sets @inner if the member is an archive, which is then left open. */
static int take_member(struct unpacker *unpacker, struct level *level,
		       const char *path, struct dbf_input **inner,
		       struct dbf_error *err)
{
	struct dbf_input *in = open_member(level, path, err);
	const unsigned char *head;
	struct dbf_error cause;
	ssize_t size;
	int ret = 0;

	if (!in)
		return -1;
	in = dbf_input_decompress(in, &cause);
	if (!in) {
		/* Support archives are full of compressed files that are no logs. */
		if (strstr(path, ".tar") || strstr(path, ".tbz") ||
		    strstr(path, ".tgz") || strstr(path, ".txz") ||
		    dbf_tree_marks_log(path))
			dbf_damage(unpacker->source, "%s", cause.text);
		return 0;
	}
	size = dbf_input_peek(in, &head, err);
	if (size > 0 && archive_probe(head, (size_t)size)) {
		*inner = in;
		return 0;
	}
	if (size < 0 || enter_directory(unpacker, in->name, err))
		ret = -1;
	else if (may_be_view(unpacker, head, (size_t)size))
		ret = hold_file(unpacker, in, err);
	if (!ret && in->damage)
		dbf_damage(unpacker->source, "%s: cannot be read in full (%s)",
			   in->name, in->damage);
	dbf_input_close(in);
	return ret;
}

/* Reading to the end lets a checksum behind the last member count. */
static void drain(struct level *level)
{
	while (dbf_input_read(level->in, level->block, sizeof(level->block),
			      NULL) > 0)
		;
}

static int unpack(struct unpacker *unpacker, struct dbf_error *err)
{
	struct dbf_input *inner = unpacker->source->input;
	struct level *levels[DBF_NESTING_LIMIT];
	int depth = 0, ret = 0;

	while (!ret && (inner || depth)) {
		const char *path;

		if (inner && depth == DBF_NESTING_LIMIT) {
			ret = dbf_fail(
				err,
				"%s: archives are nested deeper than the limit of %d (unpack the outer ones)",
				inner->name, DBF_NESTING_LIMIT);
			break;
		}
		if (inner) {
			levels[depth] = open_level(inner, err);
			if (!levels[depth]) {
				ret = -1;
				break;
			}
			depth++;
			inner = NULL;
		}
		path = next_member(levels[depth - 1]);
		if (path) {
			ret = take_member(unpacker, levels[depth - 1], path,
					  &inner, err);
		} else {
			drain(levels[--depth]);
			close_level(unpacker->source, levels[depth]);
		}
	}
	if (inner != unpacker->source->input)
		dbf_input_close(inner);
	while (depth)
		close_level(unpacker->source, levels[--depth]);
	return ret;
}

static int archive_open(struct dbf_source *source, struct dbf_input *in,
			struct dbf_error *err)
{
	/* libarchive gives no name that the locale cannot spell. */
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	locale_t before = uselocale(utf8);
	struct unpacker unpacker = { .source = source };
	int ret = unpack(&unpacker, err);

	uselocale(before);
	if (utf8)
		freelocale(utf8);
	if (leave_directory(&unpacker, ret ? NULL : err))
		ret = -1;
	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_log_state(source->logs[i])->dir = NULL;
	dbf_tree_free(&unpacker.tree);
	dbf_buf_free(&unpacker.dir);
	free(unpacker.files);
	if (ret || source->nr_logs)
		return ret;
	return dbf_fail_as(
		err, source->info.damaged ? DBF_ERR_DAMAGED : DBF_ERR_FAILED,
		"%s: no s390dbf tree in this archive (for a dump or a text in it, unpack that file)",
		in->name);
}

#else /* !HAVE_LIBARCHIVE */

static int archive_open(struct dbf_source *source, struct dbf_input *in,
			struct dbf_error *err)
{
	(void)source;
	return dbf_fail(
		err,
		"%s: this build has no libarchive (unpack the archive, and name the directory)",
		in->name);
}

#endif

const struct dbf_source_type dbf_archive_source = {
	.kind = "archive",
	.probe = archive_probe,
	.open = archive_open,
	.load = dbf_load_views,
};
