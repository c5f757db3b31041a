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
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

struct dbf_archive {
	struct archive *reader;
	struct dbf_input *in;
	/* libarchive gives no name that the locale cannot spell. */
	locale_t utf8;
	bool broken;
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

struct dbf_archive *dbf_archive_open(struct dbf_input *in,
				     struct dbf_error *err)
{
	struct dbf_archive *archive = calloc(1, sizeof(*archive));

	if (archive)
		archive->reader = archive_read_new();
	if (!archive || !archive->reader) {
		free(archive);
		dbf_fail_memory(err);
		return NULL;
	}
	archive->in = in;
	archive->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	archive_read_support_format_tar(archive->reader);
	archive_read_support_format_zip_streamable(archive->reader);
	archive->broken = archive_read_open(archive->reader, archive, NULL,
					    feed, NULL) < ARCHIVE_WARN;
	return archive;
}

/* The path of the next file or link, or NULL at the end. */
static const char *next_path(struct dbf_archive *archive, bool *is_link)
{
	while (!archive->broken) {
		struct archive_entry *entry;
		int status = archive_read_next_header(archive->reader, &entry);
		const char *path;

		archive->broken = status < ARCHIVE_WARN ||
				  status == ARCHIVE_RETRY;
		if (status == ARCHIVE_EOF || archive->broken)
			break;
		path = archive_entry_pathname(entry);
		*is_link = archive_entry_filetype(entry) == AE_IFLNK ||
			   archive_entry_hardlink(entry);
		if (path &&
		    (*is_link || archive_entry_filetype(entry) == AE_IFREG))
			return path;
	}
	return NULL;
}

int dbf_archive_next(struct dbf_archive *archive, struct dbf_input **member,
		     bool *is_link, struct dbf_error *err)
{
	locale_t before = uselocale(archive->utf8);
	const char *path = next_path(archive, is_link);
	struct dbf_buf name = { 0 };

	uselocale(before);
	if (!path) {
		/* Reading to the end lets a checksum behind it all count. */
		while (dbf_input_read(archive->in, archive->block,
				      sizeof(archive->block), NULL) > 0)
			;
		return 0;
	}
	while (!strncmp(path, "./", 2))
		path += 2;
	dbf_buf_printf(&name, "%s/%s", archive->in->name, path);
	*member = name.failed ? NULL : dbf_input_new(name.data, err);
	dbf_buf_free(&name);
	if (!*member)
		return dbf_fail_memory(err);
	(*member)->read = read_member;
	(*member)->state = archive;
	(*member)->borrowed = true;
	return 1;
}

void dbf_archive_close(struct dbf_archive *archive, struct dbf_source *source)
{
	struct dbf_input *in = archive->in;

	if (archive->broken)
		dbf_damage(
			source,
			"%s: the archive is truncated or damaged (%s): logs may be missing",
			in->name, in->damage ? in->damage : complaint(archive));
	else if (in->damage)
		dbf_damage(source, "%s: %s: whatever followed is missing",
			   in->name, in->damage);
	archive_read_free(archive->reader);
	if (archive->utf8)
		freelocale(archive->utf8);
	free(archive);
}

#else /* !HAVE_LIBARCHIVE */

struct dbf_archive *dbf_archive_open(struct dbf_input *in,
				     struct dbf_error *err)
{
	dbf_fail(
		err,
		"%s: this build has no libarchive (unpack the archive, and name the directory)",
		in->name);
	return NULL;
}

int dbf_archive_next(struct dbf_archive *archive, struct dbf_input **member,
		     bool *is_link, struct dbf_error *err)
{
	(void)archive, (void)member, (void)is_link, (void)err;
	return 0;
}

void dbf_archive_close(struct dbf_archive *archive, struct dbf_source *source)
{
	(void)archive, (void)source;
}

#endif
