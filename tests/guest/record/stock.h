/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the synthetic stock driver share. */
#ifndef _STOCK_H
#define _STOCK_H

int stock_load_start(void);
int stock_hog_start(void);
void stock_load_stop(void);

#endif
