/* SPDX-License-Identifier: GPL-2.0 */
/* Which arguments of a debug message may be secret, going by its format. */
#ifndef _DBF_SECRECY_H
#define _DBF_SECRECY_H

#include <linux/types.h>

/* Besides buffers, which always may. */
enum dbf_secrecy {
	DBF_NO_SECRET,
	DBF_SECRET_STRINGS, /* those that are not constant */
	DBF_SECRET_ARGUMENTS, /* all of them */
};

enum dbf_secrecy dbf_secrecy_of(const char *format);

#endif /* _DBF_SECRECY_H */
