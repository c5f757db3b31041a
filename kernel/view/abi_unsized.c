// SPDX-License-Identifier: GPL-2.0
/* Views as drivers see them by default. */

#include "view/abi_template.h"
