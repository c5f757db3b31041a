/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Paging the output on a terminal. */
#ifndef DBF_PAGER_H
#define DBF_PAGER_H

/*
 * Send standard output, and standard error if it is a terminal too, through
 * $DBF_PAGER, $PAGER or less until the program exits. 
 */
void pager_start(void);

#endif /* DBF_PAGER_H */
