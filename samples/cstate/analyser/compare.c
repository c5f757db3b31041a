// SPDX-License-Identifier: GPL-2.0
/* dbf-cstate compare: two governors, from the table of runs. */
#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/program.h"
#include "commands.h"
#include "comparison.h"

struct arguments {
	struct comparison_options options;
	const char *table, *plot;
	bool json;
};

static bool same_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void parse_arguments(int argc, char **argv, struct arguments *args)
{
	static const struct option options[] = {
		{ "deep", required_argument, NULL, 'd' },
		{ "format", required_argument, NULL, 'F' },
		{ "governors", required_argument, NULL, 'g' },
		{ "id", required_argument, NULL, 'i' },
		{ "plot", required_argument, NULL, 'p' },
		{ "seed", required_argument, NULL, 's' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "", options, help)) != -1) {
		if (option == 'd')
			args->options.deep = optarg;
		else if (option == 'F')
			args->json = option_is_json(optarg);
		else if (option == 'g')
			option_governors(optarg, args->options.governors);
		else if (option == 'i')
			args->options.id = optarg;
		else if (option == 'p')
			args->plot = optarg;
		else if (option == 's')
			args->options.seed =
				option_number("--seed", optarg, 0, UINT32_MAX);
	}
	if (argc - optind != 1)
		cli_usage("compare takes one table of runs");
	args->table = argv[optind];
	if (args->plot && same_file(args->plot, args->table))
		cli_usage("--plot would overwrite the table %s", args->table);
}

int cmd_compare(int argc, char **argv)
{
	struct arguments args = { .options.seed = 1 };
	struct comparison comparison;
	struct runs runs;

	parse_arguments(argc, argv, &args);
	runs_load(&runs, args.table);
	comparison_make(&comparison, &runs, &args.options, args.table);
	for (size_t i = 0; i < comparison.nr_warnings; i++)
		warnx("warning: %s", comparison.warnings[i]);
	if (args.plot)
		comparison_plot(&comparison, args.plot);
	if (args.json)
		comparison_print_json(&comparison);
	else
		comparison_print_text(&comparison);
	comparison_free(&comparison);
	runs_free(&runs);
	return EXIT_SUCCESS;
}
