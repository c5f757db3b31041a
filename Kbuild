# SPDX-License-Identifier: GPL-2.0

# Bottom layer first: a file calls only into those before it.
dbf-parts := root quiesce memory page table anchor ring scratch index heap \
	conversion dictionary storage log roster stop capture render event \
	snapshot formats form_sized form_unsized printer dump feed controls \
	view stream stats mark console preset register main

obj-m := dbf.o
dbf-y := $(dbf-parts:%=kernel/%.o)

ccflags-y := -I$(src)/include '-Dpr_fmt(fmt)="dbf: " fmt'
