/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_REGISTER_H
#define _DBF_REGISTER_H

void dbf_register_exit(void);

#endif /* _DBF_REGISTER_H */
