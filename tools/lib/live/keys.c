// SPDX-License-Identifier: GPL-2.0-or-later
/* Files of "key value" lines. */
#include "lib/live/keys.h"

#include <stdlib.h>

#include "lib/model/view.h"

#define FILE_LIMIT 65536

int dbf_keys_read(struct dbf_buf *keys, const char *dir, const char *name,
		  struct dbf_error *err)
{
	struct dbf_path path;
	struct dbf_view file = { .path = dbf_join(&path, dir, name) };
	struct dbf_input *in = dbf_view_open(&file, err);
	int ret;

	keys->size = 0;
	ret = in ? dbf_input_slurp(in, keys, FILE_LIMIT, err) : -1;
	dbf_input_close(in);
	for (size_t i = 0; i < keys->size; i++)
		if (keys->data[i] == '\n')
			keys->data[i] = '\0';
	return ret;
}

const char *dbf_keys_find(const struct dbf_buf *keys, const char *key,
			  const char *after)
{
	size_t at = after ? (size_t)(after - keys->data) + strlen(after) + 1 :
			    0;
	size_t size = strlen(key);

	for (; at < keys->size; at += strlen(keys->data + at) + 1)
		if (!strncmp(keys->data + at, key, size) &&
		    keys->data[at + size] == ' ')
			return keys->data + at + size + 1;
	return NULL;
}

int64_t dbf_keys_number(const struct dbf_buf *keys, const char *key,
			int64_t min, int64_t max)
{
	const char *text = dbf_keys_find(keys, key, NULL);
	long long value;
	char *end;

	if (!text)
		return DBF_UNKNOWN;
	value = strtoll(text, &end, 10);
	if (end == text || *end || value < min || value > max)
		return DBF_UNKNOWN;
	return value;
}
