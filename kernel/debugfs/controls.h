/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_CONTROLS_H
#define _DBF_CONTROLS_H

#include "log/log.h"

int dbf_controls_create(struct dbf_log *log);
bool dbf_controls_has_name(const char *name);
int dbf_controls_parse_number(const char *text, int max);
int dbf_controls_parse_level(const char *text, int *level);

#endif /* _DBF_CONTROLS_H */
