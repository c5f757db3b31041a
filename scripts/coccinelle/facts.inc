// SPDX-License-Identifier: GPL-2.0
// Included by the rules: tell driver.py of macros and of static logs.

@macro@
identifier word;
expression value;
position p;
@@
#define word@p value

@script:python@
word << macro.word;
value << macro.value;
p << macro.p;
@@
driver.macros[word][p[0].file] = value

@static_log@
typedef debug_info_t;
identifier word;
position p;
@@
(
static debug_info_t *word@p;
|
static struct debug_info *word@p;
)

@script:python@
word << static_log.word;
p << static_log.p;
@@
driver.statics.add((p[0].file, word))
