/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Eight digits at a time, one in each byte of a word with the first lowest.
 * The columns of entries are most of the work of reading and printing text.
 */
#ifndef DBF_UTIL_DIGITS_H
#define DBF_UTIL_DIGITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define EACH_BYTE(byte) (0x0101010101010101ULL * (byte))

static inline uint64_t digits_little_endian(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return __builtin_bswap64(word);
#else
	return word;
#endif
}

static inline uint64_t digits_load(const char *text)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	return digits_little_endian(word);
}

/* The last @count characters of @word, in a place with room for eight. */
static inline void digits_store(char *to, uint64_t word, int count)
{
	word = digits_little_endian(word >> 8 * (8 - count));
	memcpy(to, &word, sizeof(word));
}

/* The value of the last @count characters; sets @bad unless all are digits. */
static inline uint64_t digits_from_decimal(uint64_t word, int count, bool *bad)
{
	word = (word ^ EACH_BYTE('0')) & UINT64_MAX << 8 * (8 - count);
	*bad |= ((word | (word + EACH_BYTE(6))) & EACH_BYTE(0xf0)) != 0;
	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffULL;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffULL;
	return (word * 10000 + (word >> 32)) & UINT32_MAX;
}

/* @value must be below 10^8. The multiplications and shifts are divisions. */
static inline uint64_t digits_to_decimal(uint32_t value)
{
	uint64_t word = value / 10000 | (uint64_t)(value % 10000) << 32;
	uint64_t high = (word * 10486 >> 20) & 0x0000007f0000007fULL;

	word = high | (word - high * 100) << 16;
	high = (word * 103 >> 10) & 0x000f000f000f000fULL;
	return (high | (word - high * 10) << 8) + EACH_BYTE('0');
}

/* Bytes of 0 to 15 as characters. */
static inline uint64_t digits_spell(uint64_t nibbles)
{
	uint64_t letters = (nibbles + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);

	return nibbles + EACH_BYTE('0') + letters * ('a' - '0' - 10);
}

/* Sets @bad unless all eight are hex digits in lower case. */
static inline uint64_t digits_from_hex(uint64_t text, bool *bad)
{
	uint64_t word = (text + 9 * (text >> 6 & EACH_BYTE(1))) &
			EACH_BYTE(0xf);

	*bad |= digits_spell(word) != text;
	word = (word << 4 | word >> 8) & 0x00ff00ff00ff00ffULL;
	word = (word << 8 | word >> 16) & 0x0000ffff0000ffffULL;
	return (word << 16 | word >> 32) & UINT32_MAX;
}

static inline uint64_t digits_to_hex(uint32_t value)
{
	uint64_t word = value >> 16 | (uint64_t)(value & 0xffff) << 32;

	word = (word >> 8 & 0x000000ff000000ffULL) |
	       (word & 0x000000ff000000ffULL) << 16;
	word = (word >> 4 & 0x000f000f000f000fULL) |
	       (word & 0x000f000f000f000fULL) << 8;
	return digits_spell(word);
}

#endif /* DBF_UTIL_DIGITS_H */
