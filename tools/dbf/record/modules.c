// SPDX-License-Identifier: GPL-2.0-or-later
/* Asking modprobe, leaving it options, and driving dbf_record.ko. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "dbf/record/modules.h"
#include "util/input.h"

#define KPROBES "/sys/kernel/debug/kprobes/enabled"
#define PARAMETER "/sys/module/dbf_record/parameters/record"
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
	struct dbf_input *in = dbf_input_open(path, NULL);
	struct dbf_buf all = { 0 };
	bool has = in && !dbf_input_slurp(in, &all, (size_t)1 << 30, NULL) &&
		   memmem(all.data, all.size, text, strlen(text));

	dbf_buf_free(&all);
	dbf_input_close(in);
	return has;
}

/* If this build cannot decompress the file, the module may well have some. */
bool module_file_lacks_sites(const char *path)
{
	return !file_has(path, "__dyndbg") && file_has(path, "vermagic=");
}

bool module_is_loaded(const char *name)
{
	char *path = xasprintf("/sys/module/%s/initstate", name);
	bool is_loaded = !access(path, F_OK);

	free(path);
	return is_loaded;
}

/* Lines of "insmod PATH OPTIONS" or "builtin NAME", also for what it needs. */
void module_ask(const char *name, struct module_plan *plan)
{
	char *command = xasprintf(MODPROBE "-D %s 2>/dev/null", name);
	/* NOLINTNEXTLINE(cert-env33-c): the name is letters, digits and '_' */
	FILE *answer = popen(command, "re");
	char *line = NULL;
	size_t room;

	*plan = (struct module_plan){ 0 };
	while (answer && getline(&line, &room, answer) > 0) {
		char *options, *verb = strtok_r(line, " \n", &options);
		char *path = strtok_r(NULL, " \n", &options), *file;

		if (!path)
			continue;
		file = xstrndup(basename(path), strcspn(basename(path), "."));
		for (char *dash; (dash = strchr(file, '-'));)
			*dash = '_';
		if (!strcmp(file, name) && !strcmp(verb, "builtin"))
			plan->is_built_in = true;
		if (!strcmp(file, name) && !strcmp(verb, "insmod")) {
			plan->path = xstrdup(path);
			options = strstr(options, "dyndbg");
			plan->has_own_dyndbg =
				options && (!strstr(options, SITES_MARK ";") ||
					    strstr(options + 1, "dyndbg"));
		}
		free(file);
	}
	if (answer)
		pclose(answer);
	free(line);
	free(command);
}

static int write_file(const char *path, int flags, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC | flags, 0644);
	ssize_t size = (ssize_t)strlen(text);
	int error = 0;

	errno = fd < 0 ? errno : ENOSPC;
	if (fd < 0 || write(fd, text, (size_t)size) != size)
		error = errno;
	if (fd >= 0)
		close(fd);
	return error;
}

int module_set_options(const char *name, const choices_t *choices,
		       struct dbf_error *err)
{
	char *path = xasprintf(OPTIONS_FILE, name);
	char *draft = xasprintf("%s.new", path);
	struct dbf_buf line = { 0 };
	int error;

	if (choices) {
		dbf_buf_printf(&line, "options %s dyndbg=\"", name);
		choices_print(choices, &line);
		dbf_buf_printf(&line, "\"\n");
		mkdir(OPTIONS_DIR, 0755);
		error = line.failed ?
				ENOMEM :
				write_file(draft, O_CREAT | O_TRUNC, line.data);
		if (!error && rename(draft, path))
			error = errno;
	} else {
		error = unlink(path) && errno != ENOENT ? errno : 0;
	}
	unlink(draft);
	if (error)
		dbf_error_access(err, error, path);
	dbf_buf_free(&line);
	free(draft);
	free(path);
	return error ? -1 : 0;
}

static const char locked_down[] =
	"the kernel is locked down for confidentiality, which forbids kprobes";
static const char disarmed[] = "kprobes are disarmed (write 1 to " KPROBES ")";

int recorder_check(struct dbf_error *err)
{
	struct utsname host;

	if (!uname(&host) && !strstr("x86_64 aarch64 s390x", host.machine))
		return dbf_fail(
			err, "recording needs x86_64, aarch64 or s390x, not %s",
			host.machine);
	if (access(KPROBES, F_OK) && access(PARAMETER, F_OK) &&
	    !file_has("/proc/kallsyms", " register_kprobe\n"))
		return dbf_fail(err, "this kernel lacks CONFIG_KPROBES");
	if (file_has("/sys/kernel/security/lockdown", "[confidentiality]"))
		return dbf_fail(err, locked_down);
	if (file_has(KPROBES, "0"))
		return dbf_fail(err, disarmed);
	return 0;
}

static int load(struct dbf_error *err)
{
	/* NOLINTNEXTLINE(cert-env33-c): a constant */
	if (!access(PARAMETER, F_OK) || !system(MODPROBE "dbf_record"))
		return 0;
	return dbf_fail(
		err,
		"cannot load dbf_record.ko (does `dkms status` show dbf for this kernel?)");
}

int recorder_start(const char *name, size_t nr_sites, bool has_keystrokes,
		   struct dbf_error *err)
{
	char text[128];
	int error;

	if (load(err))
		return -1;
	snprintf(text, sizeof(text), "+%s %zu %d", name, nr_sites,
		 has_keystrokes);
	switch (error = write_file(PARAMETER, 0, text)) {
	case 0:
		return 0;
	case EPERM:
		return dbf_fail(err, locked_down);
	case ENODEV:
		return dbf_fail(err, disarmed);
	case EOPNOTSUPP:
		return dbf_fail(err, "the kernel refuses a kprobe (see dmesg)");
	case ENOSPC:
		return dbf_fail(err, "%s: at most 64 are recorded at once",
				name);
	case ENOKEY:
		return dbf_fail(
			err,
			"%s: its messages may give away keystrokes (to allow that, give dbf.ko logs=%s:+payload)",
			name, name);
	default:
		return dbf_fail_errno(err, error, "%s: cannot record", name);
	}
}

int recorder_stop(const char *name, struct dbf_error *err)
{
	char text[128];
	int error;

	snprintf(text, sizeof(text), "-%s", name);
	error = write_file(PARAMETER, 0, text);
	return error ? dbf_fail_access(err, error, PARAMETER) : 0;
}

void recorder_names(names_t *names)
{
	FILE *file = fopen(PARAMETER, "re");
	char name[64];

	while (file && fscanf(file, "%63s", name) == 1)
		array_push(*names, xstrdup(name));
	if (file)
		fclose(file);
}
