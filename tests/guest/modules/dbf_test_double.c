// SPDX-License-Identifier: GPL-2.0
/*
 * dbf_test_client with other texts of the same lengths. Loaded in its place, it
 * puts them at the very addresses that the dictionary has seen before.
 */
#define WHO "double"
#include "dbf_test_client.c"
