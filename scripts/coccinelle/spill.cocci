// SPDX-License-Identifier: GPL-2.0
/// A sprintf entry takes one long for its format and one for each argument.
/// With a smaller buf_size, dbf uses further slots, so the log holds fewer
/// entries than planned, and s390dbf prints garbage.

#include "facts.inc"

@initialize:python@
@@
import driver
sizes, calls, configs, created = {}, [], {}, []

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

@config@
identifier word;
initializer value;
position p;
@@
struct dbf_config word@p = value;

@script:python@
word << config.word;
value << config.value;
p << config.p;
@@
configs.setdefault((p[0].file, word), []).append(driver.buf_size_in(value))

@new_call@
identifier call = {dbf_create, devm_dbf_create};
expression log, options;
position p;
@@
log = call@p(..., options)

@script:python@
log << new_call.log;
options << new_call.options;
p << new_call.p;
@@
created.append((log, driver.tidy(options).lstrip("&"), p[0].file))

@use@
identifier call = {debug_sprintf_event, debug_sprintf_exception,
	dbf_sprintf_ratelimited};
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
for log, options, file in created:
    known = configs.get((file, options), ["?"])
    for size in [driver.buf_size_in("")] if options == "NULL" else known:
        sizes.setdefault(driver.log_key(log, file), []).append((size, file))
for position, key, count in calls:
    known = [driver.constant(*size) for size in sizes.get(key, [])]
    need = (count + 1) * driver.LONG
    if known and None not in known and need > max(known):
        driver.report(position, "the format and its arguments need %d bytes, "
                      "but the log's buf_size is %d" % (need, max(known)))
