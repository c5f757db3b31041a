/* SPDX-License-Identifier: GPL-2.0 */
/* Logs RDMA completions in the form that dbf-cqe reads. */
#ifndef _DBF_CQE_H
#define _DBF_CQE_H

#include <linux/dbf.h>
#include <rdma/ib_verbs.h>

/**
 * struct dbf_cqe_qp - what is kept for each queue pair
 * @log: from dbf_cqe_register(); may be NULL
  */
struct dbf_cqe_qp {
	debug_info_t *log;
};

/**
 * struct dbf_cqe_request - what a work request asked for
 * @opcode: the completion's opcode, which a device need not set on an error
 * @lkey: key of the local buffer
 * @rkey: key of the remote buffer, or 0
 * @addr: address of the local buffer
 * @remote_addr: address of the remote buffer, or 0
 * @length: bytes to transfer
 * @expected_error: this one request is meant to fail
 *
 * A failed completion says little but its status, so the driver fills this in
 * when it posts the request, and keeps it until the completion.
 */
struct dbf_cqe_request {
	enum ib_wc_opcode opcode;
	u32 lkey;
	u32 rkey;
	u64 addr;
	u64 remote_addr;
	u32 length;
	bool expected_error;
};

debug_info_t *dbf_cqe_register(const char *name, int pages, int nr_areas);
void dbf_cqe_log(struct dbf_cqe_qp *qp, const struct ib_wc *wc,
		 const struct dbf_cqe_request *request);

#endif
