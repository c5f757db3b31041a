/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_STREAM_H
#define _DBF_STREAM_H

#include "log/log.h"

int dbf_stream_create(struct dbf_log *log);

#endif /* _DBF_STREAM_H */
