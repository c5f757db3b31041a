// SPDX-License-Identifier: GPL-2.0
/// Levels run from 0 to 6. Only debug_set_level() also takes DEBUG_OFF_LEVEL.

#include "facts.inc"

@initialize:python@
@@
import driver
calls = []

@use@
identifier call = {debug_event, debug_exception,
	debug_text_event, debug_text_exception,
	debug_int_event, debug_int_exception,
	debug_long_event, debug_long_exception,
	debug_sprintf_event, debug_sprintf_exception,
	dbf_sprintf_ratelimited, debug_set_level, debug_level_enabled};
expression log, level;
position p;
@@
call@p(log, level, ...)

@script:python@
call << use.call;
level << use.level;
p << use.p;
@@
calls.append((p[0], call, level))

@finalize:python@
@@
for position, call, level in calls:
    value = driver.constant(level, position.file)
    lowest = -1 if call == "debug_set_level" else 0
    if value is not None and not lowest <= value <= 6:
        driver.report(position, "level %d in %s() is outside 0-6" % (value, call))
