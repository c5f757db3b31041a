/* SPDX-License-Identifier: GPL-2.0 */
/* A log's life, from registration on. */
#ifndef _DBF_REGISTER_H
#define _DBF_REGISTER_H

int dbf_register_init(void);
void dbf_register_exit(void);

#endif /* _DBF_REGISTER_H */
