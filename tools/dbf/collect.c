// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf collect`: saving each incident once, and announcing it. */
#include <string.h>

#include "dbf/collect/steps.h"
#include "util/times.h"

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

struct collection {
	struct cli_source from;
	const char *store, *hooks;
	struct trim_limits limits;
};

static uint64_t parse_limit(const char *option, const char *units)
{
	size_t digits = strspn(optarg, "0123456789");
	const char *unit = optarg[digits] && !optarg[digits + 1] ?
				   strchr(units, optarg[digits]) :
				   NULL;
	int shift = unit ? 10 * (int)(unit - units + 1) : 0;
	char *number = xstrndup(optarg, strlen(optarg) - !!unit);
	uint64_t value;
	bool good = dbf_parse_count(number, INT64_MAX >> shift, &value);

	free(number);
	if (!good || !value)
		exit(cli_usage("collect", "%s: '%s' is not %s", option, optarg,
			       *units ? "a size such as 4096 or 256M" :
					"a number from 1 up"));
	return value << shift;
}

static void parse(struct collection *collection, int argc, char **argv)
{
	static const struct option options[] = {
		{ "from", required_argument, NULL, 'F' },
		{ "store", required_argument, NULL, 's' },
		{ "hooks", required_argument, NULL, 'h' },
		{ "max-files", required_argument, NULL, 'n' },
		{ "max-size", required_argument, NULL, 'b' },
		{ 0 },
	};
	int letter;

	while ((letter = cli_option(argc, argv, "", options, help)) >= 0) {
		if (letter == 's')
			collection->store = optarg;
		else if (letter == 'h')
			collection->hooks = optarg;
		else if (letter == 'n')
			collection->limits.files =
				parse_limit("--max-files", "");
		else if (letter == 'b')
			collection->limits.bytes =
				parse_limit("--max-size", "KMG");
		else
			cli_source_option(&collection->from, argv[0], letter);
	}
	cli_no_arguments(argc, argv);
}

/* Each step that needs the store locks it anew, so that a hook holds up nobody. */
static int trim(const struct collection *collection, struct dbf_error *err)
{
	struct store store;
	int ret = store_lock(&store, collection->store, err) ||
		  trim_store(&store, &collection->limits, err);

	store_close(&store);
	return -ret;
}

/* Sets @again if time has passed in which more may have come. */
static int collect(const struct collection *collection, bool *again)
{
	bool of_dump = collection->from.count, saved;
	struct dbf_error err;
	struct store store;
	int status, told;
	size_t count;

	*again = false;
	if (store_lock(&store, collection->store, &err)) {
		store_close(&store);
		return cli_error(&err);
	}
	count = store.files.count;
	status = of_dump ? gather_dump(&store, &collection->from) :
			   gather_system(&store);
	saved = store.files.count > count;
	store_close(&store);
	told = of_dump ?
		       0 :
		       announce_all(collection->store, collection->hooks, &err);
	if (told < 0)
		status = cli_error(&err);
	/* Last, since the hooks need their files. */
	if (trim(collection, &err))
		return cli_error(&err);
	*again = !of_dump && told >= 0 && (saved || told);
	return status;
}

int cmd_collect(int argc, char **argv)
{
	struct collection collection = {
		.store = store_default(),
		.hooks = "/etc/dbf/hooks.d",
		.limits = { .files = 100, .bytes = 256 << 20 },
	};
	bool again = true;
	int status = 0;

	parse(&collection, argc, argv);
	while (again)
		status = cli_worse(status, collect(&collection, &again));
	return status;
}
