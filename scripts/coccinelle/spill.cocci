// SPDX-License-Identifier: GPL-2.0
/// A sprintf entry takes one long for its format and one for each argument.
/// With a smaller buf_size, dbf uses further slots, so the log holds fewer
/// entries than planned, and s390dbf prints garbage.

#include "facts.inc"

@initialize:python@
@@
import driver
sizes, calls = {}, []

@creation@
identifier call = {debug_register, debug_register_mode};
expression log, title, pages, areas, size;
position p;
@@
log = call@p(title, pages, areas, size, ...)

@script:python@
log << creation.log;
size << creation.size;
p << creation.p;
@@
sizes.setdefault(driver.log_key(log, p[0].file), []).append((size, p[0].file))

@use@
identifier call = {debug_sprintf_event, debug_sprintf_exception};
expression log, level, text;
expression list[count] arguments;
position p;
@@
call@p(log, level, text, arguments)

@script:python@
log << use.log;
count << use.count;
p << use.p;
@@
calls.append((p[0], driver.log_key(log, p[0].file), int(count)))

@finalize:python@
@@
for position, key, count in calls:
    known = [driver.constant(*size) for size in sizes.get(key, [])]
    need = (count + 1) * driver.LONG
    if known and None not in known and need > max(known):
        driver.report(position, "the format and its arguments need %d bytes, "
                      "but the log's buf_size is %d" % (need, max(known)))
