/* SPDX-License-Identifier: GPL-2.0 */
/* The values of enum ib_wc_status, and where each one points. */
#ifndef CQE_STATUS_H
#define CQE_STATUS_H

#include <stdint.h>

#define STATUS_SUCCESS 0
#define STATUS_FLUSH 5
#define STATUS_RETRY_EXCEEDED 12
#define STATUS_RNR_RETRY_EXCEEDED 13

struct status {
	uint32_t code;
	const char *name, *meaning, *look_first;
};

/* Ends with a NULL name. */
extern const struct status statuses[];

/* Never NULL: a code that is not in the table is described as unknown. */
const struct status *status_find(uint32_t code);

#endif
