/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The checksum of a saved file's chunks. */
#ifndef DBF_SAVED_CRC_H
#define DBF_SAVED_CRC_H

#include <stddef.h>
#include <stdint.h>

/* As zlib's crc32(0, ...), which a build may lack. */
uint32_t dbf_crc32(const void *data, size_t size);

#endif /* DBF_SAVED_CRC_H */
