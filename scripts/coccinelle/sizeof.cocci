// SPDX-License-Identifier: GPL-2.0
/// The length of what a pointer points to is sizeof(*p), not sizeof(p).

@initialize:python@
@@
import driver

@array@
type T;
T[] data;
position p;
@@
sizeof@p(data)

@use@
identifier call = {debug_event, debug_exception};
expression log, level;
expression *data;
type T;
position p != array.p;
@@
call(log, level, (T)data, sizeof@p(data))

@script:python@
data << use.data;
p << use.p;
@@
driver.report(p[0], "sizeof(%s) is the size of a pointer, not of the data"
              % driver.tidy(data))
