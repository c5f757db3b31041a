/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, drm_dbg(), DRM_DEBUG() and their kin write to the module's log. */
#ifndef _DBF_DEV_DBG_DRM_PRINT_H
#define _DBF_DEV_DBG_DRM_PRINT_H

#include_next <drm/drm_print.h>

#ifdef MODULE
#include "../dbf_dev_dbg.h"

/* All others are built on these two. What drm.debug asks for is still printed. */
#undef drm_dev_dbg
#define drm_dev_dbg(dev, category, ...)                                     \
	({                                                                  \
		const struct device *__dbf_dev = (dev);                     \
		if (drm_debug_enabled(category))                            \
			drm_dev_printk(__dbf_dev, KERN_DEBUG, __VA_ARGS__); \
		else                                                        \
			dbf_named_dbg(__dbf_dev ? dbf_dev_name(__dbf_dev) : \
						  "[drm]",                  \
				      __VA_ARGS__);                         \
	})

#undef __drm_dbg
#define __drm_dbg(...) drm_dev_dbg(NULL, __VA_ARGS__)
#endif

#endif /* _DBF_DEV_DBG_DRM_PRINT_H */
