// SPDX-License-Identifier: GPL-2.0-or-later
/* Numbers as logs and spreadsheets write them, whatever the locale. */
#include "cli/number.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define EXPONENT_MAX 400

struct digits {
	const char *whole, *fraction;
	long nr_whole, nr_fraction;
};

/* The digits as one row without the point, with zeros on either side. */
static unsigned int digit_at(const struct digits *digits, long index)
{
	if (index < 0 || index >= digits->nr_whole + digits->nr_fraction)
		return 0;
	if (index < digits->nr_whole)
		return digits->whole[index] - '0';
	return digits->fraction[index - digits->nr_whole] - '0';
}

/* Split the digits before index @point. False if the whole part overflows. */
static bool split_digits(const struct digits *digits, long point,
			 struct number *number)
{
	long end = digits->nr_whole + digits->nr_fraction;
	double numerator = 0, denominator = 1;

	for (long i = 0; i < point; i++) {
		unsigned int digit = digit_at(digits, i);

		if (number->whole >= UINT64_MAX / 10 &&
		    number->whole > (UINT64_MAX - digit) / 10)
			return false;
		number->whole = number->whole * 10 + digit;
	}
	for (long i = point; i < end && numerator < 1e14 && denominator < 1e300;
	     i++) {
		numerator = numerator * 10 + digit_at(digits, i);
		denominator *= 10;
	}
	number->fraction = numerator / denominator;
	number->decimals = (int)(end - point);
	return true;
}

const char *number_scan(const char *text, bool comma, struct number *number)
{
	struct digits digits = { 0 };
	long exponent = 0;
	char *end;

	memset(number, 0, sizeof(*number));
	number->negative = *text == '-';
	if (*text == '-' || *text == '+')
		text++;
	if (text[0] == '0' && (text[1] | 0x20) == 'x' &&
	    isxdigit((unsigned char)text[2])) {
		errno = 0;
		number->whole = strtoull(text, &end, 16);
		return errno ? NULL : end;
	}

	digits.whole = text;
	digits.nr_whole = (long)strspn(text, DIGITS);
	text += digits.nr_whole;
	digits.fraction = text;
	if ((*text == '.' || (comma && *text == ',')) &&
	    isdigit((unsigned char)text[1])) {
		digits.fraction = ++text;
		digits.nr_fraction = (long)strspn(text, DIGITS);
		text += digits.nr_fraction;
	}
	if (!digits.nr_whole && !digits.nr_fraction)
		return NULL;
	if ((*text | 0x20) == 'e' &&
	    isdigit((unsigned char)
			    text[1 + (text[1] == '-' || text[1] == '+')])) {
		exponent = strtol(text + 1, &end, 10);
		text = end;
	}
	if (exponent < -EXPONENT_MAX || exponent > EXPONENT_MAX ||
	    !split_digits(&digits, digits.nr_whole + exponent, number))
		return NULL;
	return text;
}

bool number_parse(const char *text, bool comma, struct number *number)
{
	const char *end = number_scan(text, comma, number);

	return end && !*end;
}

double number_value(const struct number *number)
{
	double value = (double)number->whole + number->fraction;

	return number->negative ? -value : value;
}

double number_minus(const struct number *a, const struct number *b)
{
	double difference;

	if (a->negative != b->negative)
		return number_value(a) - number_value(b);
	if (a->whole >= b->whole)
		difference = (double)(a->whole - b->whole);
	else
		difference = -(double)(b->whole - a->whole);
	difference += a->fraction - b->fraction;
	return a->negative ? -difference : difference;
}
