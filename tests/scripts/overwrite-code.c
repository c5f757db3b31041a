// SPDX-License-Identifier: GPL-2.0
/* Run a function, overwrite it with one MVC instruction, and run it again. */
#define _DEFAULT_SOURCE /* NOLINT: for MAP_ANONYMOUS */
#include <stdio.h>
#include <sys/mman.h>

/* Not at the start of the bytes that are moved. */
#define OFFSET 16

int main(void)
{
	/* s390x code: lghi %r2,1; br %r14 */
	unsigned char code[32] = { [OFFSET] = 0xa7, 0x29, 0, 1, 0x07, 0xfe };
	unsigned char *page = mmap(NULL, sizeof(code),
				   PROT_READ | PROT_WRITE | PROT_EXEC,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED)
		return 1;
	for (code[OFFSET + 3] = 1; code[OFFSET + 3] <= 2; code[OFFSET + 3]++) {
		__asm__ volatile("mvc 0(32,%0),0(%1)" ::"a"(page), "a"(code)
				 : "memory");
		printf("%ld\n", ((long (*)(void))(page + OFFSET))());
	}
	return 0;
}
