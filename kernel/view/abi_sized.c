// SPDX-License-Identifier: GPL-2.0
/* Views as drivers that define DBF_SIZED_VIEWS see them. */

#define DBF_SIZED_VIEWS
#include "view/abi_template.h"
