// SPDX-License-Identifier: GPL-2.0-or-later
/* Decompressing one page of a kdump file. */
#include "lib/dump/kdump.h"

#ifdef HAVE_LZO
#include <lzo/lzo1x.h>
#endif
#ifdef HAVE_SNAPPY
#include <snappy-c.h>
#endif
#ifdef HAVE_ZLIB
#include <zlib.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

enum {
	ZLIB = 0x1,
	LZO = 0x2,
	SNAPPY = 0x4,
	ZSTD = 0x20
};

#define LACKS(method)                                          \
	"its pages are compressed with " method                \
	" (use a dbf that reads it, or convert the dump with " \
	"'makedumpfile -c' where it was made)"
#define LEFT_OUT(library) LACKS(library ", which this dbf was built without")

bool dbf_dump_unpack(uint32_t method, const void *from, size_t size, void *page,
		     size_t page_size, const char **lack)
{
	/* A build may have none of the libraries. */
	(void)from, (void)size, (void)page, (void)page_size;

	if (method == ZLIB) {
#ifdef HAVE_ZLIB
		uLongf got = page_size;

		return uncompress(page, &got, from, size) == Z_OK &&
		       got == page_size;
#else
		*lack = LEFT_OUT("zlib");
#endif
	} else if (method == LZO) {
#ifdef HAVE_LZO
		lzo_uint got = page_size;

		return lzo1x_decompress_safe(from, size, page, &got, NULL) ==
			       LZO_E_OK &&
		       got == page_size;
#else
		*lack = LEFT_OUT("lzo");
#endif
	} else if (method == SNAPPY) {
#ifdef HAVE_SNAPPY
		size_t got = page_size;

		return snappy_uncompress(from, size, page, &got) == SNAPPY_OK &&
		       got == page_size;
#else
		*lack = LEFT_OUT("snappy");
#endif
	} else if (method == ZSTD) {
#ifdef HAVE_ZSTD
		return ZSTD_decompress(page, page_size, from, size) ==
		       page_size;
#else
		*lack = LEFT_OUT("zstd");
#endif
	} else if (!(method & (method - 1))) {
		/* Several flags at once are damage, not a method. */
		*lack = LACKS("an unknown method");
	}
	return false;
}
