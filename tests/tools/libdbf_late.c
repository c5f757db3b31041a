// SPDX-License-Identifier: GPL-2.0
/*
 * Open the running system, let a shell command change it, and only then write
 * it out: as the saved file "late.dbf" and as the tree "late".
 */
#include <libdbf.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	struct dbf_error err = { .text = "usage: late COMMAND" };
	struct dbf_source *source = dbf_open(NULL, NULL, &err);
	FILE *out = fopen("late.dbf", "w");
	/* NOLINTNEXTLINE(cert-env33-c) */
	bool failed = argc != 2 || !source || !out || system(argv[1]) ||
		      dbf_save(source, out, &err) ||
		      dbf_extract(source, "late", &err);

	if (failed)
		fprintf(stderr, "%s\n", err.text);
	if (out)
		fclose(out);
	dbf_close(source);
	return failed;
}
