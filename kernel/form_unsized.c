// SPDX-License-Identifier: GPL-2.0
/* Views as drivers see them by default. */

#include "form_template.h"
