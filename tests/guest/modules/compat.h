/* SPDX-License-Identifier: GPL-2.0 */
/* Differences between kernels that only the test modules meet. */
#ifndef DBF_TEST_COMPAT_H
#define DBF_TEST_COMPAT_H

#include <linux/irq_work.h>
#include <linux/kernel.h>
#include <linux/mm.h>
#include <linux/preempt.h>
#include <linux/smp.h>

#if __has_include(<linux/hex.h>)
#include <linux/hex.h>
#endif

/* Linux 5.11 brought all of these. */
#ifndef in_hardirq
#define in_hardirq() in_irq()
#endif

#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function)                     \
	{                                                \
		.flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), \
		.func = function,                        \
	}
#endif

#ifndef INIT_CSD
#define INIT_CSD(csd, function, data) \
	(*(csd) = (call_single_data_t){ .func = (function), .info = (data) })
#endif

#endif /* DBF_TEST_COMPAT_H */
