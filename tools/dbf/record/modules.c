// SPDX-License-Identifier: GPL-2.0-or-later
/* Asking modprobe, leaving it options, and driving dbf_record.ko. */
#define _GNU_SOURCE
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "dbf/record/modules.h"
#include "dbf/sysfs.h"
#include "lib/model/source.h"

#define KPROBES "/sys/kernel/debug/kprobes/enabled"
#define PARAMETER sysfs_path("module/dbf_record/parameters/record")
/* By its path, or BusyBox in an initramfs would take its own. */
#define MODPROBE "/sbin/modprobe "
/*
 * Under /run, and written only once dbf_record.ko has taken the name: marked
 * sites would flood the kernel's log at a boot where dbf does not load.
 */
#define OPTIONS_DIR "/run/modprobe.d"
#define OPTIONS_FILE OPTIONS_DIR "/dbf-record-%s.conf"

static bool file_has(const char *path, const char *text)
{
	size_t size;
	char *all = file_read(path, &size);
	bool has = all && memmem(all, size, text, strlen(text));

	free(all);
	return has;
}

/* If this build cannot decompress the file, the module may well have some. */
bool module_file_lacks_sites(const char *path)
{
	return !file_has(path, "__dyndbg") && file_has(path, "vermagic=");
}

bool module_is_loaded(const char *name)
{
	return !access(xasprintf("/sys/module/%s/initstate", name), F_OK);
}

char *module_name(const char *text)
{
	char *name = xstrdup(text);

	for (char *dash; (dash = strchr(name, '-'));)
		*dash = '_';
	return name;
}

/* Lines of "insmod PATH OPTIONS" or "builtin NAME", also for what it needs. */
struct module_plan module_ask(const char *name)
{
	/* NOLINTNEXTLINE(cert-env33-c): the name is letters, digits and '_' */
	FILE *answer =
		popen(xasprintf(MODPROBE "-D %s 2>/dev/null", name), "re");
	struct module_plan plan = { 0 };
	char *line = NULL;
	size_t room;

	while (answer && getline(&line, &room, answer) > 0) {
		char *options, *verb = strtok_r(line, " \n", &options);
		char *path = strtok_r(NULL, " \n", &options);
		char *file = module_name(path ? dbf_base_name(path) : "");

		file[strcspn(file, ".")] = '\0';
		if (!path || strcmp(file, name) != 0)
			continue;
		plan.is_built_in |= !strcmp(verb, "builtin");
		if (!strcmp(verb, "insmod")) {
			plan.path = xstrdup(path);
			options = strstr(options, "dyndbg");
			plan.has_own_dyndbg =
				options && (!strstr(options, SITES_MARK ";") ||
					    strstr(options + 1, "dyndbg"));
		}
	}
	if (answer)
		pclose(answer);
	free(line);
	return plan;
}

void module_set_options(const char *name, bool marks)
{
	char *path = xasprintf(OPTIONS_FILE, name), *line = NULL;

	if (marks) {
		mkdir(OPTIONS_DIR, 0755);
		line = xasprintf("options %s dyndbg=\"%s\"\n", name,
				 choices_print());
	}
	if (file_replace(path, line))
		exit(cli_fail_access(path));
}

static const char locked_down[] =
	"the kernel is locked down for confidentiality, which forbids kprobes";
static const char disarmed[] = "kprobes are disarmed (write 1 to " KPROBES ")";

void recorder_check(void)
{
	struct utsname host;

	if (!uname(&host) && !strstr("x86_64 aarch64 s390x", host.machine))
		cli_die("recording needs x86_64, aarch64 or s390x, not %s",
			host.machine);
	if (access(KPROBES, F_OK) && access(PARAMETER, F_OK) &&
	    !file_has("/proc/kallsyms", " register_kprobe\n"))
		cli_die("this kernel lacks CONFIG_KPROBES");
	if (file_has("/sys/kernel/security/lockdown", "[confidentiality]"))
		cli_die(locked_down);
	if (file_has(KPROBES, "0"))
		cli_die(disarmed);
}

int recorder_start(const char *name, size_t nr_sites, bool has_keystrokes)
{
	char *text = xasprintf("+%s %zu %d", name, nr_sites, has_keystrokes);

	/* NOLINTNEXTLINE(cert-env33-c): a constant */
	if (access(PARAMETER, F_OK) && system(MODPROBE "dbf_record"))
		return cli_fail(
			"cannot load dbf_record.ko (does `dkms status` show dbf for this kernel?)");
	if (!file_write(PARAMETER, 0, text))
		return 0;
	switch (errno) {
	case EPERM:
		return cli_fail(locked_down);
	case ENODEV:
		return cli_fail(disarmed);
	case EOPNOTSUPP:
		return cli_fail("the kernel refuses a kprobe (see dmesg)");
	case ENOSPC:
		return cli_fail("%s: at most 64 are recorded at once", name);
	case ENOKEY:
		return cli_fail(
			"%s: its messages may give away keystrokes (to allow that, give dbf.ko logs=%s:+payload)",
			name, name);
	default:
		return cli_fail_errno("cannot record", name);
	}
}

int recorder_stop(const char *name)
{
	char *path = PARAMETER;

	return file_write(path, 0, xasprintf("-%s", name)) ?
		       cli_fail_access(path) :
		       0;
}

strings_t recorder_names(void)
{
	char *text = file_read(PARAMETER, NULL);
	strings_t names = { 0 };

	for (char *name; text && (name = strtok_r(text, " \n", &text));)
		array_push(names, name);
	return names;
}

/* They change with each command, and so only dynamic debug knows them. */
void recorder_count_sites(struct dbf_source *source)
{
	strings_t names = recorder_names();

	if (!names.count || access(SITES_CONTROL, R_OK))
		return;
	sites_read();
	for (size_t i = 0; i < source->nr_logs; i++) {
		struct dbf_log *log = source->logs[i];

		if (log->sites < 0 && !log->closed &&
		    strings_have(&names, log->name))
			log->sites = (int)sites_count(log->name, SITES_MARK);
	}
}
