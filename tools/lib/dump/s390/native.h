/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The logs of the built-in s390dbf, and of printk, in a dump of an s390x machine. */
#ifndef DBF_DUMP_S390_NATIVE_H
#define DBF_DUMP_S390_NATIVE_H

#include "lib/dump/s390/symbols.h"

/* Starts as all zeros. In the end, free its symbols. */
struct s390_native {
	struct s390_kernel kernel;
	struct s390_symbols symbols;
	/* The first log, or 0; and then perhaps why, with the way out. */
	uint64_t first_log;
	char problem[256];
	/* The time at which printk's clock read zero, by the TOD clock, or 0. */
	int64_t boot_time;
	struct dbf_source *source;
};

/* Finds neither a log nor a problem if @memory holds no s390x kernel. */
void dbf_s390_native_open(struct s390_native *native,
			  struct dump_memory *memory);

/*
 * Adds all logs to the source, with their entries, and fills in what its info
 * still lacks. Needs a first log.
 */
void dbf_s390_native_read(struct s390_native *native);

/* The parts of those, in logs.c and printk.c. */
void dbf_s390_find_logs(struct s390_native *native);
void dbf_s390_add_logs(struct s390_native *native);
void dbf_s390_add_printk(struct s390_native *native);

#endif /* DBF_DUMP_S390_NATIVE_H */
