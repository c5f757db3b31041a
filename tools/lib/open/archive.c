// SPDX-License-Identifier: GPL-2.0-or-later
/* The members of a tar or zip file, in one pass. */
#include "lib/open/archive.h"

bool dbf_is_archive(const unsigned char *head, size_t size)
{
	return (size >= 4 && !memcmp(head, "PK\3\4", 4)) ||
	       (size >= 262 && !memcmp(head + 257, "ustar", 5));
}

#ifdef HAVE_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

struct dbf_archive {
	struct archive *reader;
	struct dbf_input *in;
	char block[65536];
};

static la_ssize_t feed(struct archive *reader, void *data, const void **block)
{
	struct dbf_archive *archive = data;
	struct dbf_error cause;
	ssize_t got = dbf_input_read(archive->in, archive->block,
				     sizeof(archive->block), &cause);

	if (got < 0)
		archive_set_error(reader, EIO, "%s", cause.text);
	*block = archive->block;
	return got;
}

static const char *complaint(struct dbf_archive *archive)
{
	const char *text = archive_error_string(archive->reader);

	return text ? text : "no cause given";
}

/* What can be read of a damaged member is still worth having. */
static ssize_t read_member(struct dbf_input *in, void *to, size_t size,
			   struct dbf_error *err)
{
	struct dbf_archive *archive = in->state;
	la_ssize_t got = archive_read_data(archive->reader, to, size);

	(void)err;
	/* libarchive may report the end once before a hole that ends the file. */
	if (!got)
		got = archive_read_data(archive->reader, to, size);
	if (got >= 0)
		return got;
	in->damage = complaint(archive);
	return 0;
}

/* Returns libarchive's status. @path stays empty unless it is a file or link. */
static int next_header(struct dbf_archive *archive, struct dbf_buf *path,
		       bool *is_link)
{
	struct archive_entry *entry;
	int status = archive_read_next_header(archive->reader, &entry);
	const char *name;

	path->size = 0;
	if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
		return status;
	name = archive_entry_pathname(entry);
	*is_link = archive_entry_filetype(entry) == AE_IFLNK ||
		   archive_entry_hardlink(entry);
	while (name && !strncmp(name, "./", 2))
		name += 2;
	if (name && (*is_link || archive_entry_filetype(entry) == AE_IFREG))
		dbf_buf_printf(path, "%s/%s", archive->in->name, name);
	return ARCHIVE_OK;
}

static void report_end(struct dbf_archive *archive, struct dbf_source *source,
		       int status)
{
	struct dbf_input *in = archive->in;

	/* Reading to the end lets a checksum behind it all count. */
	while (dbf_input_read(in, archive->block, sizeof(archive->block),
			      NULL) > 0)
		;
	if (status != ARCHIVE_EOF)
		dbf_damage(
			source,
			"%s: the archive is truncated or damaged (%s): logs may be missing",
			in->name, in->damage ? in->damage : complaint(archive));
	else if (in->damage)
		dbf_damage(source, "%s: %s: whatever followed is missing",
			   in->name, in->damage);
}

int dbf_archive_walk(struct dbf_source *source, struct dbf_input *in,
		     dbf_member_fn *take, void *context, struct dbf_error *err)
{
	struct dbf_archive archive = { .reader = archive_read_new(), .in = in };
	struct dbf_buf path = { 0 };
	locale_t utf8;
	int status;

	if (!archive.reader)
		return dbf_fail_memory(err);
	/* libarchive gives no name that the locale cannot spell. */
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	archive_read_support_format_tar(archive.reader);
	archive_read_support_format_zip_streamable(archive.reader);
	status = archive_read_open(archive.reader, &archive, NULL, feed, NULL);
	while (status == ARCHIVE_OK && !source->error->code) {
		locale_t before = uselocale(utf8);
		struct dbf_input *member;
		bool is_link = false;

		status = next_header(&archive, &path, &is_link);
		uselocale(before);
		if (!dbf_allocated(source, !path.failed) || !path.size)
			continue;
		if (is_link) {
			take(context, path.data, NULL);
		} else if ((member = dbf_input_new(path.data, source->error))) {
			member->read = read_member;
			member->state = &archive;
			member->borrowed = true;
			take(context, path.data, member);
		}
	}
	if (!source->error->code)
		report_end(&archive, source, status);
	archive_read_free(archive.reader);
	if (utf8)
		freelocale(utf8);
	dbf_buf_free(&path);
	return 0;
}

#else /* !HAVE_LIBARCHIVE */

int dbf_archive_walk(struct dbf_source *source, struct dbf_input *in,
		     dbf_member_fn *take, void *context, struct dbf_error *err)
{
	(void)source, (void)take, (void)context;
	return dbf_fail(
		err,
		"%s: this build has no libarchive (unpack the archive, and name the directory)",
		in->name);
}

#endif
