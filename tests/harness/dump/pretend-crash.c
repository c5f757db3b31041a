// SPDX-License-Identifier: GPL-2.0
/*
 * pretend-crash EXTENSION MEMORY module|built-in|absent [ARGUMENT...]
 *
 * Runs an extension's command as crash(8) would, on a file of raw memory, in a
 * kernel that has dbf in the given way. The real crash needs a kernel's debuginfo.
 */
#define _DEFAULT_SOURCE /* NOLINT: crash's header needs it */

#include <crash/defs.h>
#include <dlfcn.h>

static struct program_context context;
static struct machdep_table machine = { .pageshift = 12, .pagesize = 4096 };
static struct node_table node;
static struct vm_table table = { .numnodes = 1, .node_table = &node };
static struct command_table_entry *registered;
static const char *form;
static int memory;

struct program_context *pc = &context;
struct machdep_table *machdep = &machine;
struct vm_table *vt = &table;
FILE *fp;
char *args[MAXARGS];
int argcnt, argerrs;

int readmem(ulonglong address, int kind, void *to, long size, char *what,
	    ulong flags)
{
	return pread(memory, to, size, address) == size;
}

int is_module_name(char *name, ulong *address, struct load_module **module)
{
	return !strcmp(name, "dbf") && !strcmp(form, "module");
}

int kernel_symbol_exists(char *s)
{
	return !strcmp(s, "dbf_anchor") && !strcmp(form, "built-in");
}

/* So the extension has to look for the anchor. */
int try_get_symbol_data(char *name, long size, void *to)
{
	return FALSE;
}

int kvtop(struct task_context *task, ulong address, physaddr_t *to, int verbose)
{
	return FALSE;
}

int __error(int type, char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	if (type == FATAL)
		exit(1);
	return 0;
}

void cmd_usage(char *command, int how)
{
	exit(2);
}

struct command_table_entry *get_command_table_entry(char *name)
{
	return NULL;
}

void register_extension(struct command_table_entry *commands)
{
	registered = commands;
}

int main(int argc, char **argv)
{
	if (argc < 4 || !dlopen(argv[1], RTLD_NOW)) {
		fprintf(stderr, "%s\n", dlerror() ?: "too few arguments");
		return 2;
	}
	fp = stdout;
	memory = open(argv[2], O_RDONLY);
	if (memory < 0) {
		perror(argv[2]);
		return 2;
	}
	node.size = lseek(memory, 0, SEEK_END) / machine.pagesize;
	form = argv[3];
	argcnt = argc - 3;
	memcpy(args, argv + 3, argcnt * sizeof(*args));
	context.curcmd = registered->name;
	registered->func();
	return 0;
}
