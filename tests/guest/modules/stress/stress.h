/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the stress module share. */
#ifndef DBF_TEST_STRESS_H
#define DBF_TEST_STRESS_H

#include <linux/dbf.h>
#include <linux/seq_file.h>

#include "entry.h"

/* stream.c */
extern debug_info_t *stress_log;
extern debug_info_t *stress_transient_log;

void stress_write(enum stress_context context);
bool stress_interrupted_a_call(void);
void stress_stall_if_asked(enum stress_context context);
void stress_report(struct seq_file *out, enum stress_context context);

/* interrupts.c */
bool stress_interrupts_start(void);
void stress_interrupts_send(int cpu);
void stress_interrupts_stop(void);

/* idle.c */
bool stress_idle_start(void);
void stress_idle_stop(void);
bool stress_rcu_idle_start(void);
void stress_rcu_idle_stop(void);

#endif /* DBF_TEST_STRESS_H */
