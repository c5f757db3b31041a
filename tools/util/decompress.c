// SPDX-License-Identifier: GPL-2.0-or-later
/* gzip, bzip2, xz and zstd as layers over a struct dbf_input. Each is optional. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef HAVE_ZLIB
#include <zlib.h>
#endif
#ifdef HAVE_BZIP2
#include <bzlib.h>
#endif
#ifdef HAVE_LZMA
#include <lzma.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

#include "util/input.h"

/* What a header may make the xz decoder allocate; `xz -9` needs 65 MiB. */
#define XZ_MEMORY_LIMIT ((uint64_t)1 << 30)

enum step {
	STEP_MORE,
	STEP_BOUNDARY,
	STEP_BAD,
	STEP_NO_MEMORY
};

struct layer {
	const struct codec *codec;
	struct dbf_input *below;
	union {
		void *pointer;
#ifdef HAVE_ZLIB
		z_stream zlib;
#endif
#ifdef HAVE_BZIP2
		bz_stream bzip2;
#endif
#ifdef HAVE_LZMA
		lzma_stream xz;
#endif
	};
	bool at_boundary;
	size_t used, size;
	unsigned char packed[65536];
};

/* All NULL in a build that lacks it. */
static const struct library {
	bool (*start)(struct layer *layer);
	/* Decode some of @packed. @size is the room at @to, then its use. */
	enum step (*step)(struct layer *layer, void *to, size_t *size);
	/* Also after a start that has failed. */
	void (*end)(struct layer *layer);
} zlib, bzip2, xz, zstd, none;

struct codec {
	const char *name, *magic; /* "?" stands for any byte */
	size_t magic_size;
	const struct library *library;
	int window_bits; /* by which zlib tells its three wrappings apart */
};

#ifdef HAVE_ZLIB
static bool zlib_start(struct layer *layer)
{
	return inflateInit2(&layer->zlib, layer->codec->window_bits) == Z_OK;
}

static enum step zlib_step(struct layer *layer, void *to, size_t *size)
{
	z_stream *z = &layer->zlib;
	int ret;

	z->next_in = layer->packed + layer->used;
	z->avail_in = (uInt)(layer->size - layer->used);
	z->next_out = to;
	z->avail_out = (uInt)*size;
	ret = inflate(z, Z_NO_FLUSH);
	layer->used = layer->size - z->avail_in;
	*size -= z->avail_out;
	if (ret == Z_STREAM_END)
		return inflateReset(z) == Z_OK ? STEP_BOUNDARY : STEP_BAD;
	return ret == Z_OK || ret == Z_BUF_ERROR ? STEP_MORE : STEP_BAD;
}

static void zlib_end(struct layer *layer)
{
	inflateEnd(&layer->zlib);
}

static const struct library zlib = { zlib_start, zlib_step, zlib_end };
#endif

#ifdef HAVE_BZIP2
static bool bzip2_start(struct layer *layer)
{
	return BZ2_bzDecompressInit(&layer->bzip2, 0, 0) == BZ_OK;
}

static enum step bzip2_step(struct layer *layer, void *to, size_t *size)
{
	bz_stream *z = &layer->bzip2;
	int ret;

	z->next_in = (char *)layer->packed + layer->used;
	z->avail_in = (unsigned int)(layer->size - layer->used);
	z->next_out = to;
	z->avail_out = (unsigned int)*size;
	ret = BZ2_bzDecompress(z);
	layer->used = layer->size - z->avail_in;
	*size -= z->avail_out;
	if (ret != BZ_STREAM_END)
		return ret == BZ_OK ? STEP_MORE : STEP_BAD;
	BZ2_bzDecompressEnd(z);
	return bzip2_start(layer) ? STEP_BOUNDARY : STEP_NO_MEMORY;
}

static void bzip2_end(struct layer *layer)
{
	BZ2_bzDecompressEnd(&layer->bzip2);
}

static const struct library bzip2 = { bzip2_start, bzip2_step, bzip2_end };
#endif

#ifdef HAVE_LZMA
static bool xz_start(struct layer *layer)
{
	return lzma_stream_decoder(&layer->xz, XZ_MEMORY_LIMIT,
				   LZMA_CONCATENATED) == LZMA_OK;
}

static enum step xz_step(struct layer *layer, void *to, size_t *size)
{
	lzma_stream *z = &layer->xz;
	lzma_ret ret;

	z->next_in = layer->packed + layer->used;
	z->avail_in = layer->size - layer->used;
	z->next_out = to;
	z->avail_out = *size;
	ret = lzma_code(z, layer->size ? LZMA_RUN : LZMA_FINISH);
	layer->used = layer->size - z->avail_in;
	*size -= z->avail_out;
	if (ret == LZMA_STREAM_END)
		return STEP_BOUNDARY;
	if (ret == LZMA_MEMLIMIT_ERROR || ret == LZMA_MEM_ERROR)
		return STEP_NO_MEMORY;
	return ret == LZMA_OK || ret == LZMA_BUF_ERROR ? STEP_MORE : STEP_BAD;
}

static void xz_end(struct layer *layer)
{
	lzma_end(&layer->xz);
}

static const struct library xz = { xz_start, xz_step, xz_end };
#endif

#ifdef HAVE_ZSTD
static bool zstd_start(struct layer *layer)
{
	layer->pointer = ZSTD_createDStream();
	/* By default, it refuses what `zstd --long=31` writes. */
	if (layer->pointer)
		ZSTD_DCtx_setParameter(
			layer->pointer, ZSTD_d_windowLogMax,
			ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
	return layer->pointer;
}

static enum step zstd_step(struct layer *layer, void *to, size_t *size)
{
	ZSTD_inBuffer in = { layer->packed, layer->size, layer->used };
	ZSTD_outBuffer out = { to, *size, 0 };
	size_t ret = ZSTD_decompressStream(layer->pointer, &out, &in);

	layer->used = in.pos;
	*size = out.pos;
	if (ZSTD_getErrorCode(ret) == ZSTD_error_memory_allocation ||
	    ZSTD_getErrorCode(ret) == ZSTD_error_frameParameter_windowTooLarge)
		return STEP_NO_MEMORY;
	if (ZSTD_isError(ret))
		return STEP_BAD;
	return ret ? STEP_MORE : STEP_BOUNDARY;
}

static void zstd_end(struct layer *layer)
{
	ZSTD_freeDStream(layer->pointer);
}

static const struct library zstd = { zstd_start, zstd_step, zstd_end };
#endif

static const struct codec codecs[] = {
	{ "gzip", "\x1f\x8b\x08", 3, &zlib, 15 + 16 },
	/* As LiME writes it with compress=1, and as most others do. */
	{ "zlib", "\x38\x8d", 2, &zlib, 15 },
	{ "zlib", "\x78\x9c", 2, &zlib, 15 },
	{ "xz", "\xfd\x37zXZ\0", 6, &xz, 0 },
	{ "zstd", "\x28\xb5\x2f\xfd", 4, &zstd, 0 },
	/* pzstd starts with a skippable frame. */
	{ "zstd", "\x50\x2a\x4d\x18", 4, &zstd, 0 },
	{ "bzip2", "BZh?1AY&SY", 10, &bzip2, 0 },
	{ "lz4", "\x04\x22\x4d\x18", 4, &none, 0 },
	{ "lz4", "\x02\x21\x4c\x18", 4, &none, 0 },
	{ "lzop", "\x89LZO\0\r\n", 7, &none, 0 },
	{ "lzip", "LZIP\1", 5, &none, 0 },
	{ "lzma", "\x5d\0\0??\xff\xff\xff\xff", 9, &none, 0 },
};

/* A record that pstore could not unpack has only its name to go by. */
#define PSTORE_SUFFIX ".enc.z"
static const struct codec pstore_codec = { "deflate", "", 0, &zlib, -15 };

static ssize_t layer_read(struct dbf_input *in, void *to, size_t room,
			  struct dbf_error *err)
{
	struct layer *layer = in->state;
	size_t size = 0;

	while (!size && !in->damage) {
		enum step step;

		if (layer->used == layer->size) {
			ssize_t got =
				dbf_input_read(layer->below, layer->packed,
					       sizeof(layer->packed), err);

			if (got < 0)
				return -1;
			layer->used = 0;
			layer->size = (size_t)got;
		}
		if (!layer->size && layer->at_boundary) {
			in->damage = layer->below->damage;
			break;
		}
		/* tar and dd pad a finished stream with zeros. */
		if (layer->at_boundary && !layer->packed[layer->used]) {
			layer->used++;
			continue;
		}
		size = room < INT_MAX ? room : INT_MAX;
		step = layer->codec->library->step(layer, to, &size);
		layer->at_boundary = step == STEP_BOUNDARY;
		if (step == STEP_NO_MEMORY)
			return dbf_fail(
				err,
				"%s: undoing its compression takes too much memory (pipe it through `%s -dc`)",
				in->name, layer->codec->name);
		if (step == STEP_BAD)
			in->damage = "the compressed data is corrupt";
		else if (step == STEP_MORE && !size && !layer->size)
			in->damage = "the compressed file is truncated";
	}
	return (ssize_t)size;
}

static void layer_release(struct dbf_input *in)
{
	struct layer *layer = in->state;

	layer->codec->library->end(layer);
	dbf_input_close(layer->below);
	free(layer);
}

/* Either way, closing @in afterwards frees all. */
static int add_layer(struct dbf_input **in, const struct codec *codec,
		     struct dbf_error *err)
{
	struct dbf_input *below = *in, *above;
	struct layer *layer;

	if (!codec->library->start && codec == &pstore_codec)
		return dbf_fail(
			err,
			"%s: a pstore record in raw deflate, and this build has no zlib (use one that has)",
			below->name);
	if (!codec->library->start)
		return dbf_fail(
			err,
			"%s: this build cannot undo %s compression (pipe it through `%s -dc`)",
			below->name, codec->name, codec->name);
	layer = calloc(1, sizeof(*layer));
	above = layer ? dbf_input_new(below->name, err) : NULL;
	if (!above) {
		free(layer);
		return dbf_fail_memory(err);
	}
	layer->codec = codec;
	layer->below = below;
	above->compressed = true;
	above->borrowed = below->borrowed;
	above->state = layer;
	above->read = layer_read;
	above->release = layer_release;
	*in = above;
	return codec->library->start(layer) ? 0 : dbf_fail_memory(err);
}

static const struct codec *find_codec(const unsigned char *head, size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(codecs); i++) {
		const char *magic = codecs[i].magic;
		size_t at = 0;

		while (at < size && at < codecs[i].magic_size &&
		       (magic[at] == '?' || magic[at] == (char)head[at]))
			at++;
		if (at == codecs[i].magic_size)
			return &codecs[i];
	}
	return NULL;
}

/* Somebody may have unpacked it and kept the name: then it has a heading. */
static bool is_packed_record(const struct dbf_input *in)
{
	const char *suffix = strstr(in->name, PSTORE_SUFFIX);
	size_t at = 0;

	while (at < in->head_size && in->head[at] >= ' ' && in->head[at] <= '~')
		at++;
	return suffix && !suffix[strlen(PSTORE_SUFFIX)] && at < in->head_size &&
	       at < strlen("Oops#1 Part1");
}

struct dbf_input *dbf_input_decompress(struct dbf_input *in,
				       struct dbf_error *err)
{
	for (int depth = 0; in && !dbf_input_peek(in, err); depth++) {
		const struct codec *codec = find_codec(in->head, in->head_size);

		if (!codec && !depth && is_packed_record(in))
			codec = &pstore_codec;
		if (!codec)
			return in;
		if (depth == DBF_NESTING_LIMIT) {
			dbf_fail(
				err,
				"%s: compressed more than %d times over (unpack it first)",
				in->name, DBF_NESTING_LIMIT);
			break;
		}
		if (add_layer(&in, codec, err))
			break;
	}
	dbf_input_close(in);
	return NULL;
}

struct dbf_input *dbf_input_open(const char *path, struct dbf_error *err)
{
	bool is_stdin = !strcmp(path, "-");
	int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			    open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	return dbf_input_decompress(
		dbf_input_from_fd(is_stdin ? "standard input" : path, fd, err),
		err);
}
