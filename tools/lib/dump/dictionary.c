// SPDX-License-Identifier: GPL-2.0-or-later
/* Looking up texts and callers by id, in the pages that have survived. */
#include "lib/dump/dictionary.h"

#define TEXT_PAGES_MAX 65536
/* In bytes; more than the zeros between two texts can be. */
#define NEIGHBOURHOOD 24

/* Returns the bytes at @position, and in @size how many their page has left. */
static const unsigned char *locate(const struct dump_dictionary *dictionary,
				   struct dump_span part, uint64_t position,
				   size_t *size)
{
	uint64_t index = position >> dictionary->page_shift;
	size_t offset = position - (index << dictionary->page_shift);
	const struct dump_page *page =
		dump_span_find(part, DUMP_BY_INDEX, index);

	if (!page || offset < DUMP_HEADER_SIZE || offset >= page->size)
		return NULL;
	*size = page->size - offset;
	return page->data + offset;
}

/* Wiped bytes read as empty texts too, but a real one has a neighbour. */
static bool has_neighbour(const unsigned char *text, size_t offset, size_t size)
{
	size_t before = dbf_min(offset - DUMP_HEADER_SIZE, NEIGHBOURHOOD);

	return !dbf_is_all(text - before, before + dbf_min(size, NEIGHBOURHOOD),
			   0);
}

const char *dbf_dump_dictionary_bytes(const struct dump_dictionary *dictionary,
				      uint32_t id, size_t *length)
{
	bool big = dictionary->origin.big_endian;
	size_t size = 0;
	const unsigned char *text =
		locate(dictionary, dictionary->texts, id, &size);
	const char *bytes;

	if (id % 4 || size <= sizeof(struct dbf_text))
		return NULL;
	*length = DBF_GET(text, struct dbf_text, length, big);
	bytes = (const char *)text + sizeof(struct dbf_text);
	if (*length >= size - sizeof(struct dbf_text) || bytes[*length])
		return NULL;
	if (dictionary->version >= 3 ?
		    dbf_get32(text - sizeof(uint32_t), big) !=
			    dbf_check_bytes(id, bytes, (uint32_t)*length) :
		    !*length &&
			    !has_neighbour(text,
					   id % (1U << dictionary->page_shift),
					   size))
		return NULL;
	return bytes;
}

static const char *find_text(const struct dump_dictionary *dictionary,
			     uint32_t id)
{
	size_t length;
	const char *text = dbf_dump_dictionary_bytes(dictionary, id, &length);

	return text && strlen(text) == length ? text : NULL;
}

static const char *recall_text(void *context, uint32_t id)
{
	struct dump_dictionary *dictionary = context;
	struct dump_text *text =
		&dictionary->recent_texts[id / 4 % DUMP_RECENT];

	if (text->id != id)
		*text = (struct dump_text){ id, find_text(dictionary, id) };
	return text->bytes;
}

/* Sets the caller and symbol of @record. False if they are lost. */
static bool find_caller(const struct dump_dictionary *dictionary, uint32_t id,
			struct dbf_record *record)
{
	bool big = dictionary->origin.big_endian;
	size_t size = 0;
	const unsigned char *caller = locate(dictionary, dictionary->callers,
					     id * sizeof(struct dbf_caller),
					     &size);
	uint64_t address, reserved;
	uint32_t name;

	if (size < sizeof(struct dbf_caller))
		return !id;
	address = DBF_GET(caller, struct dbf_caller, address, big);
	name = (uint32_t)DBF_GET(caller, struct dbf_caller, name, big);
	reserved = DBF_GET(caller, struct dbf_caller, reserved, big);
	if (dictionary->version == 1 && reserved)
		return false;
	if (dictionary->version >= 3 &&
	    reserved >> 16 != dbf_check_caller(id, address, name))
		return false;
	record->symbol = find_text(dictionary, name);
	/* No text has such an id, so the address is garbage too. */
	if (name % 4 || name >> dictionary->page_shift >= TEXT_PAGES_MAX)
		return false;
	record->caller = address;
	if (record->symbol && !*record->symbol)
		record->symbol = NULL;
	return record->caller && (record->symbol || !name);
}

const struct dump_caller *
dbf_dump_dictionary_caller(struct dump_dictionary *dictionary, uint32_t id)
{
	struct dump_caller *caller =
		&dictionary->recent_callers[id % DUMP_RECENT];

	if (!caller->known || caller->id != id) {
		struct dbf_record found = { 0 };
		bool lost = !find_caller(dictionary, id, &found);
		struct dbf_source *source = dictionary->source;

		*caller = (struct dump_caller){ id, 0, true, lost };
		caller->index = dbf_index_of(
			source, &source->callers, found.caller, found.symbol,
			found.symbol ? strlen(found.symbol) : 0);
	}
	return caller;
}

static struct dump_span find_part(struct dump_span pages, uint32_t owner,
				  enum dbf_page_kind kind)
{
	pages = dbf_dump_span_where(pages, DUMP_BY_OWNER, owner);
	pages = dbf_dump_span_where(pages, DUMP_BY_KIND, kind);
	pages = dbf_dump_span_where(pages, DUMP_BY_GENERATION, 0);
	return dbf_dump_span_where(pages, DUMP_BY_RING, 0);
}

void dbf_dump_dictionary_init(struct dump_dictionary *dictionary,
			      struct dbf_source *source,
			      struct dump_span instance)
{
	const struct dump_page *any = instance.items[0];

	*dictionary = (struct dump_dictionary){
		.source = source,
		.texts = find_part(instance, DBF_OWNER_TEXTS, DBF_PAGE_TEXTS),
		.callers = find_part(instance, DBF_OWNER_CALLERS, DBF_PAGE_CALLERS),
		.version = any->header.version,
		.page_shift = dump_page_shift(any),
		.origin = {
			.text = recall_text,
			.dictionary = dictionary,
			.word_size = any->header.machine & DBF_MACHINE_64BIT ? 8 : 4,
			.big_endian = any->big_endian,
		},
	};
}
