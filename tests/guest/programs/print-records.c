// SPDX-License-Identifier: GPL-2.0
/*
 * print-records [-o | -t] [-s READ_SIZE] < records: prints one pass, a record a line.
 *
 *	raw|message AREA SEQUENCE+SLOTS LEVEL [exception] [cut] DATA
 *	gap AREA SEQUENCE+SLOTS
 *	end [closed]
 *
 * With -o it prints the origin of each entry: LOG TIME CPU CALLER SYMBOL.
 * With -t it prints the times of each message: MONOTONIC WALL TEXT.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "stream.h"

static void print_place(const char *type, const struct dbf_stream_record *head)
{
	printf("%s %u %" PRIu64 "+%" PRIu64, type, head->area, head->sequence,
	       head->slots);
}

static void print_entry(const struct record *record)
{
	const struct dbf_stream_record *head = &record->head;

	print_place(head->type == DBF_STREAM_RAW ? "raw" : "message", head);
	printf(" %u %s%s", head->level,
	       head->flags & DBF_STREAM_EXCEPTION ? "exception " : "",
	       head->flags & DBF_STREAM_CUT ? "cut " : "");
	for (uint32_t i = 0; i < head->length; i++) {
		unsigned char byte = (unsigned char)record->body[i];

		if (byte == '\n')
			fputs("\\n", stdout);
		else
			putchar(isprint(byte) ? byte : '.');
	}
}

static void print_record(const struct record *record)
{
	const struct dbf_stream_record *head = &record->head;

	if (head->type == DBF_STREAM_GAP)
		print_place("gap", head);
	else if (head->type == DBF_STREAM_END)
		printf("end%s",
		       head->flags & DBF_STREAM_CLOSED ? " closed" : "");
	else
		print_entry(record);
	putchar('\n');
}

static void print_origin(const struct record *record)
{
	const struct dbf_stream_record *head = &record->head;

	if (head->type != DBF_STREAM_RAW && head->type != DBF_STREAM_MESSAGE)
		return;
	printf("%u %" PRIu64 " %u %0*" PRIx64 " %.*s\n", head->log, head->time,
	       head->cpu, (int)sizeof(long) * 2, head->caller,
	       head->symbol_length, record->body + head->length);
}

static void print_times(const struct record *record)
{
	if (record->head.type == DBF_STREAM_MESSAGE)
		printf("%" PRIu64 " %" PRIu64 " %.*s",
		       tail_of(record).monotonic, record->head.time,
		       (int)record->head.length, record->body);
}

int main(int argc, char **argv)
{
	static struct input in = { .read_size = sizeof(in.buffer) };
	static struct record record;
	void (*print)(const struct record *) = print_record;
	int option;

	while ((option = getopt(argc, argv, "ots:")) != -1) {
		if (option == 'o')
			print = print_origin;
		else if (option == 't')
			print = print_times;
		else if (option == 's')
			in.read_size = strtoul(optarg, NULL, 10);
		else
			return 2;
	}
	if (!in.read_size || in.read_size > sizeof(in.buffer))
		errx(2, "the read size is out of range");
	while (take_record(&in, &record))
		print(&record);
	return 0;
}
