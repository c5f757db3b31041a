/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the synthetic driver share. */
#ifndef _UNAWARE_H
#define _UNAWARE_H

struct device;

void speak_of_devices(struct device *dev);
void speak_of_interfaces(struct device *parent);
void speak_barely(struct device *dev);

#endif /* _UNAWARE_H */
