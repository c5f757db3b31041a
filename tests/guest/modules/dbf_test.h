/* SPDX-License-Identifier: GPL-2.0 */
/* What dbf_test.ko offers to the other test modules. */
#ifndef DBF_TEST_H
#define DBF_TEST_H

#include <linux/dbf.h>

/* The log behind a handle, or NULL. The test keeps it registered meanwhile. */
debug_info_t *dbf_test_find_log(const char *handle);

#endif /* DBF_TEST_H */
