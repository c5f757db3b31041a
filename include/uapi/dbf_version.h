/* SPDX-License-Identifier: GPL-2.0-or-later WITH Linux-syscall-note */
#ifndef _UAPI_DBF_VERSION_H
#define _UAPI_DBF_VERSION_H

/* The one version of the module, the tools and the packages. */
#define DBF_VERSION "1.0.0"

#endif /* _UAPI_DBF_VERSION_H */
