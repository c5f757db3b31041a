// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf collect`: saving each incident once, and announcing it. */
#include "dbf/collect/steps.h"

static const char help[] =
	"Usage: dbf collect [OPTION...]\n"
	"Save each incident that is not yet saved, and release it: those of the running\n"
	"kernel, a bad end of the last boot, and dbf's devcoredumps. Then announce each in\n"
	"the journal, and run the hooks. The package runs this whenever it is needed.\n"
	"\n"
	"  --from PATH       save the crash in this dump; a later run announces it\n"
	"  --store DIR       where the files go. Default: /var/lib/dbf\n"
	"  --hooks DIR       executables to run with each file. Default: /etc/dbf/hooks.d\n"
	"  --max-files N     the most files to keep. Default: 100\n"
	"  --max-size BYTES  the most bytes, perhaps with K, M or G. Default: 256M\n"
	"\n"
	"Examples:\n"
	"  dbf collect\n"
	"  dbf collect --from /proc/vmcore    under kdump\n";

struct collection collection = {
	.hooks = "/etc/dbf/hooks.d",
	.max_files = 100,
	.max_bytes = 256 << 20,
};

static int64_t parse_limit(const char *option, const char *units)
{
	size_t digits = strspn(optarg, "0123456789");
	const char *unit = optarg[digits] ? strchr(units, optarg[digits]) :
					    NULL;
	int shift = unit ? 10 * (int)(unit - units + 1) : 0;
	char *number = xstrndup(optarg, strlen(optarg) - !!unit);
	uint64_t value;

	if (!dbf_parse_count(number, INT64_MAX >> shift, &value) || !value)
		cli_usage("%s: '%s' is not %s", option, optarg,
			  *units ? "a size such as 4096 or 256M" :
				   "a number from 1 up");
	return (int64_t)value << shift;
}

/* While some were announced, time has passed in which more may have come. */
static int collect_system(void)
{
	int status = 0, last, count;

	do {
		status = cli_worse(status, cli_step(gather_system));
		for (count = 0; (last = cli_step(announce_next)) == ANNOUNCED;)
			count++;
		status = cli_worse(status, last);
		/* Last, since the hooks need their files. */
		status = cli_worse(status, cli_step(trim_store));
	} while (count && !last);
	return status;
}

int cmd_collect(int argc, char **argv)
{
	static const struct option options[] = {
		{ "from", required_argument, NULL, 'F' },
		{ "store", required_argument, NULL, 's' },
		{ "hooks", required_argument, NULL, 'h' },
		{ "max-files", required_argument, NULL, 'n' },
		{ "max-size", required_argument, NULL, 'b' },
		{ 0 },
	};
	int letter, status;

	collection.store = store_default();
	while ((letter = cli_source_option(argc, argv, "", options, help)) >=
	       0) {
		if (letter == 's')
			collection.store = optarg;
		else if (letter == 'h')
			collection.hooks = optarg;
		else if (letter == 'n')
			collection.max_files = parse_limit("--max-files", "");
		else
			collection.max_bytes = parse_limit("--max-size", "KMG");
	}
	cli_no_arguments(argc, argv);
	/* A store that cannot be had is worth one message, not one for each step. */
	store_lock(collection.store);
	store_unlock();
	if (!cli_from.paths.count)
		return collect_system();
	status = cli_step(gather_dump);
	return cli_worse(status, trim_store());
}
