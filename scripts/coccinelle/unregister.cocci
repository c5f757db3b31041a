// SPDX-License-Identifier: GPL-2.0
/// A log that is registered and never unregistered outlives its driver, and
/// the next load gets the name NAME~2.
///
/// The call may be in another file, and the handle may be copied on the way.
/// A handle that is returned or given to devm_add_action() is another's to free.
/// One from devm_dbf_create() must not be unregistered at all.

#include "facts.inc"

@initialize:python@
@@
import driver
registered, released, copies = [], set(), []
managed, unregistered = set(), []

@creation@
identifier call = {debug_register, debug_register_mode, dbf_create};
expression log;
position p;
@@
log = call@p(...)

@script:python@
log << creation.log;
p << creation.p;
@@
registered.append((p[0], log, driver.log_key(log, p[0].file)))

@discard@
identifier call = {debug_register, debug_register_mode, dbf_create};
position p;
@@
call@p(...);

@script:python@
p << discard.p;
@@
driver.report(p[0], "this log's handle is dropped, so it is never unregistered")

@release@
identifier devm =~ "^devm_add_action";
expression log, device, action;
position p;
@@
(
debug_unregister@p(log)
|
devm@p(device, action, log)
)

@script:python@
log << release.log;
p << release.p;
@@
released.add(driver.log_key(log, p[0].file))

@managed@
expression log;
position p;
@@
log = devm_dbf_create@p(...)

@script:python@
log << managed.log;
p << managed.p;
@@
managed.add(driver.log_key(log, p[0].file))

@by_hand@
expression log;
position p;
@@
debug_unregister@p(log)

@script:python@
log << by_hand.log;
p << by_hand.p;
@@
unregistered.append((p[0], log, driver.log_key(log, p[0].file)))

@hand_over@
expression creation.log;
position p;
@@
return@p log;

@script:python depends on hand_over@
log << creation.log;
p << hand_over.p;
@@
released.add(driver.log_key(log, p[0].file))

@copy@
typedef debug_info_t;
{debug_info_t *, struct debug_info *} typed;
expression other;
position p;
@@
(
other =@p typed
|
typed =@p other
)

@script:python@
typed << copy.typed;
other << copy.other;
p << copy.p;
@@
if "(" not in typed + other and "NULL" not in (typed, other):
    copies.append({driver.log_key(name, p[0].file) for name in (typed, other)})

@finalize:python@
@@
for position, log, key in unregistered:
    if key in managed - {key for _, _, key in registered}:
        driver.report(position, "log %s goes with its device, and must not be "
                      "unregistered" % driver.tidy(log))
for _ in copies:
    released.update(*[pair for pair in copies if pair & released])
for position, log, key in registered:
    if key not in released:
        driver.report(position, "log %s is never unregistered" % driver.tidy(log))
