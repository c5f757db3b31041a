/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The checksum of what dbf writes for another machine. */
#ifndef _DBF_CODEC_CRC_H
#define _DBF_CODEC_CRC_H

#include "codec/codec.h"

uint32_t dbf_crc32(const void *data, size_t size);

#endif /* _DBF_CODEC_CRC_H */
