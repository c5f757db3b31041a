/* SPDX-License-Identifier: GPL-2.0-or-later WITH Linux-syscall-note */
/* The one version of the module, the tools and the packages. */
#ifndef _UAPI_DBF_VERSION_H
#define _UAPI_DBF_VERSION_H

#define DBF_VERSION "1.1.0"

#endif /* _UAPI_DBF_VERSION_H */
