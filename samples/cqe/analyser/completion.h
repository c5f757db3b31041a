/* SPDX-License-Identifier: GPL-2.0 */
/* A completion, read from the text of a log entry. */
#ifndef CQE_COMPLETION_H
#define CQE_COMPLETION_H

#include <stdbool.h>
#include <stdint.h>

struct completion {
	uint32_t qp, status;
	bool expected_error;
};

enum entry_kind {
	ENTRY_UNRELATED,
	ENTRY_ABOUT_QP, /* no completion, but it names a qp_num */
	ENTRY_COMPLETION,
	ENTRY_MALFORMED,
};

/* For ENTRY_MALFORMED, @fault names the field that is missing or wrong. */
enum entry_kind completion_parse(const char *text,
				 struct completion *completion,
				 const char **fault);

#endif
