# SPDX-License-Identifier: GPL-2.0
#
# build/sensor-app. Included by tools/Makefile.

all: $(O)/sensor-app

$(O)/sensor-app: $(call objects,samples/sensor/app/main.c)
	$(link)
