/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The former name of a part of source.h. */
#include "lib/source.h"
