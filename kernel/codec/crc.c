// SPDX-License-Identifier: GPL-2.0-or-later
/* The checksum of what dbf writes for another machine. */

#include "codec/crc.h"

/* That of gzip, which a kernel or a build of libdbf may lack. */
uint32_t dbf_crc32(const void *data, size_t size)
{
	/* The usual table is linear in its index, so each half of that has its own. */
	uint32_t table[2][16], value = 1, crc = 0xffffffff, bit, i;
	const uint8_t *bytes = data;
	int half;

	for (half = 1; half >= 0; half--) {
		table[half][0] = 0;
		for (bit = 8; bit; bit >>= 1) {
			value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
			for (i = 0; i < 16; i += 2 * bit)
				table[half][bit + i] = value ^ table[half][i];
		}
	}
	while (size--) {
		crc ^= *bytes++;
		crc = crc >> 8 ^ table[0][crc & 15] ^ table[1][crc >> 4 & 15];
	}
	return ~crc;
}
