/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How libdbf reports a failure. Programs include libdbf.h. */
#ifndef LIBDBF_ERROR_H
#define LIBDBF_ERROR_H

/**
 * enum dbf_error_code - kinds of failure, equal to the exit status of dbf(1)
 * @DBF_ERR_FAILED: the call could not do its work
 * @DBF_ERR_USAGE: an argument makes no sense
 * @DBF_ERR_DAMAGED: the source is too damaged to be read at all
 */
enum dbf_error_code {
	DBF_ERR_FAILED = 1,
	DBF_ERR_USAGE = 2,
	DBF_ERR_DAMAGED = 3,
};

/**
 * struct dbf_error - why a call failed
 * @code: an &enum dbf_error_code
 * @errnum: the errno behind it, or 0
 * @text: one sentence that names the thing, the cause and the way out
 */
struct dbf_error {
	int code;
	int errnum;
	char text[1016];
};

#endif /* LIBDBF_ERROR_H */
