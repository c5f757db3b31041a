// SPDX-License-Identifier: GPL-2.0-or-later
/* What sysfs has of the running kernel: dbf's parameters, and modules' versions. */
#include "dbf/sysfs.h"

#include <elf.h>
#include <glob.h>
#include <unistd.h>

#include "dbf/control.h"
#include "lib/model/render.h"
#include "cli/alloc.h"

#define PARAMETERS "module/dbf/parameters"
#define KERNEL_KEY "vmlinux"
#define MODULE_KEY "module."
#define FILE_MAX 4096

char *sysfs_path(const char *name)
{
	return xasprintf("%s/%s", cli_path("DBF_SYSFS", "/sys"), name);
}

int sysfs_set_parameter(const char *name, const char *value,
			struct dbf_error *err)
{
	char *dir = sysfs_path(PARAMETERS);
	int ret = control_write(dir, name, value, err);

	free(dir);
	return ret;
}

/* Returns its size; -1 for a file that is missing, or is not for reading. */
static long read_file(char text[FILE_MAX + 1], const char *dir,
		      const char *name)
{
	char *path = xasprintf("%s%s", dir, name);
	FILE *file = fopen(path, "re");
	long size = file ? (long)fread(text, 1, FILE_MAX, file) : -1;

	if (file && ferror(file) | fclose(file))
		size = -1;
	text[size < 0 ? 0 : size] = '\0';
	free(path);
	return size;
}

static void add_text(struct dbf_buf *facts, const char *dir, const char *name)
{
	char text[FILE_MAX + 1];

	if (read_file(text, dir, name) > 0)
		dbf_buf_printf(facts, " %s=%.*s", name + 1,
			       (int)strcspn(text, "\n"), text);
}

static void add_build_id(struct dbf_buf *facts, const char *dir,
			 const char *name)
{
	char notes[FILE_MAX + 1];
	int64_t size = read_file(notes, dir, name), at = 0;
	Elf32_Nhdr head;

	while (at + (int64_t)sizeof(head) <= size) {
		const char *owner = notes + at + sizeof(head);
		int64_t id;

		memcpy(&head, notes + at, sizeof(head));
		id = at + (int64_t)sizeof(head) + ((head.n_namesz + 3LL) & ~3);
		at = id + ((head.n_descsz + 3LL) & ~3);
		if (at <= size && head.n_type == NT_GNU_BUILD_ID &&
		    !strcmp(owner, ELF_NOTE_GNU)) {
			dbf_buf_printf(facts, " build-id=");
			dbf_add_hex(facts, notes + id, head.n_descsz);
			return;
		}
	}
}

static int add_property(struct dbf_source *source, const char *prefix,
			const char *name, const char *value,
			struct dbf_error *err)
{
	char *key = xasprintf("%s%s", prefix, name);
	int ret = dbf_property_add(source, key, value, err);

	free(key);
	return ret;
}

static int describe_module(struct dbf_source *source, const char *name,
			   struct dbf_error *err)
{
	char *modules = sysfs_path("module");
	char *dir = xasprintf("%s/%s", modules, name);
	struct dbf_buf facts = { 0 };
	int ret = 0;

	add_text(&facts, dir, "/version");
	add_text(&facts, dir, "/srcversion");
	add_build_id(&facts, dir, "/notes/.note.gnu.build-id");
	if (access(dir, F_OK) && !access(modules, F_OK))
		dbf_buf_printf(&facts, " unloaded");
	if (facts.size)
		ret = add_property(source, MODULE_KEY, name, facts.data + 1,
				   err);
	dbf_buf_free(&facts);
	free(dir);
	free(modules);
	return ret;
}

static int describe_kernel(struct dbf_source *source, struct dbf_error *err)
{
	char *dir = sysfs_path("kernel");
	struct dbf_buf facts = { 0 };
	int ret = 0;

	add_build_id(&facts, dir, "/notes");
	if (facts.size)
		ret = dbf_property_add(source, KERNEL_KEY, facts.data + 1, err);
	dbf_buf_free(&facts);
	free(dir);
	return ret;
}

/* dbf, and those that callers name: "function+0x1a [module]". */
static int find_modules(struct dbf_names *modules, struct dbf_source *source,
			const struct dbf_query *query, struct dbf_error *err)
{
	struct dbf_reader *reader = dbf_read(source, query, err);
	const struct dbf_record *record;
	const char *name = "[dbf]";
	int ret = reader ? 1 : -1;

	while (ret > 0) {
		if (name && dbf_names_add(modules, 0, name + 1,
					  strcspn(name + 1, " ]/")) < 0)
			ret = dbf_fail_memory(err);
		else if ((ret = dbf_next(reader, &record, err)) > 0)
			name = record->symbol ? strchr(record->symbol, '[') :
						NULL;
	}
	dbf_reader_free(reader);
	return ret;
}

static int describe_parameters(struct dbf_source *source, struct dbf_error *err)
{
	char *pattern = sysfs_path(PARAMETERS "/*");
	glob_t files = { 0 };
	int ret = 0;

	glob(pattern, 0, NULL, &files);
	for (size_t i = 0; !ret && i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i];
		char value[FILE_MAX + 1];

		if (read_file(value, path, "") < 0)
			continue;
		value[strcspn(value, "\n")] = '\0';
		ret = add_property(source, "parameter.", strrchr(path, '/') + 1,
				   value, err);
	}
	globfree(&files);
	free(pattern);
	return ret;
}

int sysfs_describe(struct dbf_source *source, struct dbf_error *err)
{
	struct dbf_names modules = { 0 };
	int ret = describe_kernel(source, err) ||
		  find_modules(&modules, source, NULL, err);

	for (size_t i = 0; !ret && i < modules.count; i++)
		ret = describe_module(source, modules.items[i].text, err);
	dbf_names_free(&modules);
	return ret ? -1 : describe_parameters(source, err);
}

static bool is_about(const char *key, const struct dbf_names *modules)
{
	size_t skip = strlen(MODULE_KEY);

	return !strcmp(key, KERNEL_KEY) ||
	       (!strncmp(key, MODULE_KEY, skip) &&
		dbf_names_find(modules, 0, key + skip, strlen(key + skip)) >=
			0);
}

int sysfs_narrow(struct dbf_source *source, const struct dbf_query *query,
		 struct dbf_error *err)
{
	struct dbf_names modules = { 0 };
	const struct dbf_property *item;
	int ret = find_modules(&modules, source, query, err);

	for (size_t i = 0; !ret && (item = dbf_property_at(source, i));) {
		if (is_about(item->key, &modules))
			i++;
		else
			ret = dbf_property_add(source, item->key, NULL, err);
	}
	dbf_names_free(&modules);
	return ret;
}
