// SPDX-License-Identifier: GPL-2.0-or-later
/* What sysfs has of the running kernel: dbf's parameters, and modules' versions. */
#include "dbf/sysfs.h"

#include <elf.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/model/source.h"

#define KERNEL_KEY "vmlinux"
#define MODULE_KEY "module."
#define LATER_KEY "sysfs"

char *sysfs_path(const char *name)
{
	return xasprintf("%s/%s", cli_path("DBF_SYSFS", "/sys"), name);
}

static void add_text(char **facts, const char *dir, const char *name)
{
	const char *text = file_line(dir, name);

	if (text && *text)
		xappend(facts, " %s=%s", name, text);
}

static void add_build_id(char **facts, const char *path)
{
	size_t size;
	const char *notes = file_read(path, &size);
	Elf32_Nhdr head;

	for (uint64_t at = 0, id; at + sizeof(head) <= size;) {
		const char *owner = notes + at + sizeof(head);

		memcpy(&head, notes + at, sizeof(head));
		id = at + sizeof(head) + ((head.n_namesz + 3ULL) & ~3ULL);
		at = id + ((head.n_descsz + 3ULL) & ~3ULL);
		if (at <= size && head.n_type == NT_GNU_BUILD_ID &&
		    !strcmp(owner, ELF_NOTE_GNU)) {
			xappend(facts, " build-id=");
			for (size_t i = 0; i < head.n_descsz; i++)
				xappend(facts, "%02x",
					(unsigned char)notes[id + i]);
			return;
		}
	}
}

static void describe_module(struct dbf_source *source, const char *name)
{
	char *modules = sysfs_path("module"), *facts = NULL;
	char *dir = xasprintf("%s/%s", modules, name);

	add_text(&facts, dir, "version");
	add_text(&facts, dir, "srcversion");
	add_build_id(&facts, xasprintf("%s/notes/.note.gnu.build-id", dir));
	if (access(dir, F_OK) && !access(modules, F_OK))
		xappend(&facts, " unloaded");
	if (facts)
		cli_property(source, xasprintf(MODULE_KEY "%s", name),
			     facts + 1);
}

/* dbf, and those that callers name: "function+0x1a [module]". */
static struct dbf_names find_modules(struct dbf_source *source,
				     const struct dbf_query *query)
{
	struct dbf_names modules = { 0 };
	struct dbf_reader *reader = dbf_read(source, query, &cli_err);
	const struct dbf_record *record;
	const char *name;
	int more;

	cli_check(reader);
	xchecked(dbf_names_add(&modules, 0, "dbf", strlen("dbf")));
	while ((more = dbf_next(reader, &record, &cli_err)) > 0)
		if (record->symbol && (name = strchr(record->symbol, '[')))
			xchecked(dbf_names_add(&modules, 0, name + 1,
					       strcspn(name + 1, " ]/")));
	cli_check(!more);
	dbf_reader_free(reader);
	return modules;
}

void sysfs_describe(struct dbf_source *source)
{
	char *dir = sysfs_path(SYSFS_PARAMETERS), *facts = NULL;
	struct dbf_names modules = find_modules(source, NULL);
	strings_t parameters = { 0 };

	add_build_id(&facts, sysfs_path("kernel/notes"));
	if (facts)
		cli_property(source, KERNEL_KEY, facts + 1);
	for (size_t i = 0; i < modules.count; i++)
		if (modules.items[i].text)
			describe_module(source, modules.items[i].text);
	file_list(&parameters, dir, "*");
	for (size_t i = 0; i < parameters.count; i++) {
		const char *name = dbf_base_name(parameters.at[i]);

		/* One that is not for reading gives NULL, and no property. */
		cli_property(source, xasprintf("parameter.%s", name),
			     file_line(dir, name));
	}
}

void sysfs_describe_ended(struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;
	struct utsname now;

	if (dbf_property_at(source, 0) || !info->host || !info->release ||
	    uname(&now) || strcmp(info->host, now.nodename) != 0 ||
	    strcmp(info->release, now.release) != 0)
		return;
	cli_property(source, LATER_KEY, "of a later boot");
	sysfs_describe(source);
}

static bool is_about(const char *key, const struct dbf_names *modules)
{
	size_t skip = strlen(MODULE_KEY);

	if (strncmp(key, MODULE_KEY, skip) != 0)
		return !strcmp(key, KERNEL_KEY) || !strcmp(key, LATER_KEY);
	return dbf_names_find(modules, 0, key + skip, strlen(key + skip));
}

void sysfs_narrow(struct dbf_source *source, const struct dbf_query *query)
{
	struct dbf_names modules = find_modules(source, query);
	const struct dbf_property *item;

	for (size_t i = 0; (item = dbf_property_at(source, i));) {
		if (is_about(item->key, &modules))
			i++;
		else
			cli_property(source, item->key, NULL);
	}
}
