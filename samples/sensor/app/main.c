// SPDX-License-Identifier: GPL-2.0
/*
 * The application of the pretend sensor. Each id passes three clocks: it goes
 * to ftrace as the request leaves, to the driver's log in the interrupt, and to
 * standard output when the result is back.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define SENSOR "/dev/dbf_sensor"
#define TRACE_MARKER "/sys/kernel/tracing/trace_marker"

_Noreturn static void die(const char *what)
{
	perror(what);
	exit(EXIT_FAILURE);
}

static void measure(int sensor, int marker, unsigned long id)
{
	struct timespec now;
	char result[32];
	ssize_t length;

	if (dprintf(marker, "request id=%lu\n", id) < 0)
		die(TRACE_MARKER);
	if (dprintf(sensor, "%lu\n", id) < 0)
		die(SENSOR);
	length = read(sensor, result, sizeof(result));
	if (length < 0)
		die(SENSOR);
	clock_gettime(CLOCK_MONOTONIC, &now);
	printf("mono_ns=%lld result id=%.*s",
	       now.tv_sec * 1000000000LL + now.tv_nsec, (int)length, result);
}

static unsigned long parse_id(const char *text)
{
	char *end;
	unsigned long id = strtoul(text, &end, 10);

	return *end || *text == '-' ? 0 : id;
}

int main(int argc, char **argv)
{
	unsigned long first = argc == 3 ? parse_id(argv[1]) : 0;
	unsigned long last = argc == 3 ? parse_id(argv[2]) : 0;
	int sensor, marker;

	if (!first || last < first) {
		fputs("Usage: sensor-app FIRST-ID LAST-ID (from 1)\n", stderr);
		return 2;
	}
	sensor = open(SENSOR, O_RDWR);
	if (sensor < 0)
		die(SENSOR);
	marker = open(TRACE_MARKER, O_WRONLY);
	if (marker < 0)
		die(TRACE_MARKER);
	for (unsigned long i = 0; i <= last - first; i++)
		measure(sensor, marker, first + i);
	if (fflush(stdout))
		die("standard output");
	return 0;
}
