// SPDX-License-Identifier: GPL-2.0
/* A helper for RDMA drivers: logs each completion, and protects the cause. */
#include <linux/module.h>

#include "dbf_cqe.h"

#define CQE_LEVEL_ERROR 1
#define CQE_LEVEL_SUCCESS 3

/* A success takes one slot; a failure spills into a second. */
#define CQE_BUF_SIZE (7 * sizeof(long))

#define CQE_FORMAT                                        \
	"qp_num=0x%x opcode=%s wc_status=%u byte_len=%u " \
	"vendor_err=0x%02x expected_error=%u"
#define CQE_FAILURE_FORMAT                             \
	CQE_FORMAT " lkey=0x%x rkey=0x%x addr=0x%llx " \
		   "remote_addr=0x%llx length=%u\n"

/* A device need not set byte_len on an error. */
#define CQE_FAILURE_ARGS(wc, request)                                          \
	(wc)->qp->qp_num, cqe_opcode_name((request)->opcode), (wc)->status, 0, \
		(wc)->vendor_err, (request)->expected_error, (request)->lkey,  \
		(request)->rkey, (request)->addr, (request)->remote_addr,      \
		(request)->length

/* The names are constants of this module, so an entry only refers to them. */
static const char *cqe_opcode_name(enum ib_wc_opcode opcode)
{
	switch (opcode) {
	case IB_WC_SEND:
		return "SEND";
	case IB_WC_RDMA_WRITE:
		return "RDMA_WRITE";
	case IB_WC_RDMA_READ:
		return "RDMA_READ";
	case IB_WC_COMP_SWAP:
		return "COMP_SWAP";
	case IB_WC_FETCH_ADD:
		return "FETCH_ADD";
	case IB_WC_BIND_MW:
		return "BIND_MW";
	case IB_WC_LOCAL_INV:
		return "LOCAL_INV";
	case IB_WC_LSO:
		return "LSO";
	case IB_WC_REG_MR:
		return "REG_MR";
	case IB_WC_MASKED_COMP_SWAP:
		return "MASKED_COMP_SWAP";
	case IB_WC_MASKED_FETCH_ADD:
		return "MASKED_FETCH_ADD";
	case IB_WC_RECV:
		return "RECV";
	case IB_WC_RECV_RDMA_WITH_IMM:
		return "RECV_RDMA_WITH_IMM";
	default:
		break;
	}
	/* By their numbers in the user ABI: kernels before 6.2 lack the names. */
	if ((int)opcode == 8)
		return "FLUSH";
	return (int)opcode == 9 ? "ATOMIC_WRITE" : "OTHER";
}

/**
 * dbf_cqe_register() - register a log for completions
 * @name: the log's name; use one log a device, as queue pair numbers repeat
 * @pages: pages in each area
 * @nr_areas: one more than the number of causes to keep: the first, and the latest
 *
 * Return: the log, to be freed with debug_unregister(), or NULL.
 */
debug_info_t *dbf_cqe_register(const char *name, int pages, int nr_areas)
{
	struct dbf_config config = {
		.pages = pages,
		.nr_areas = nr_areas,
		.buf_size = CQE_BUF_SIZE,
		.flags = nr_areas == 1 ? 0 : DBF_KEEP_FIRST,
	};

	return dbf_create(name, &config);
}
EXPORT_SYMBOL_GPL(dbf_cqe_register);

/*
  * A flush is never the cause, even if it is polled first, as it can be from
 * another completion queue.
 */
static bool cqe_is_cause(const struct ib_wc *wc,
			 const struct dbf_cqe_request *request)
{
	return wc->status != IB_WC_WR_FLUSH_ERR && !request->expected_error;
}

/**
 * dbf_cqe_log() - log a completion
 * @qp: the state of the queue pair that it belongs to
 * @wc: the completion
 * @request: what was asked for
 *
 * An unexpected error is logged as an exception, so the
 * flushes that follow go to the next area and cannot overwrite it.
 *
 * Context: Any.
 */
void dbf_cqe_log(struct dbf_cqe_qp *qp, const struct ib_wc *wc,
		 const struct dbf_cqe_request *request)
{
	if (wc->status == IB_WC_SUCCESS) {
		/* An error that was not raised matters as much as one that was. */
		debug_sprintf_event(qp->log,
				    request->expected_error ? CQE_LEVEL_ERROR :
							      CQE_LEVEL_SUCCESS,
				    CQE_FORMAT "\n", wc->qp->qp_num,
				    cqe_opcode_name(wc->opcode), wc->status,
				    wc->byte_len, wc->vendor_err,
				    request->expected_error);
	} else if (cqe_is_cause(wc, request)) {
		debug_sprintf_exception(qp->log, CQE_LEVEL_ERROR,
					CQE_FAILURE_FORMAT,
					CQE_FAILURE_ARGS(wc, request));
	} else {
		debug_sprintf_event(qp->log, CQE_LEVEL_ERROR,
				    CQE_FAILURE_FORMAT,
				    CQE_FAILURE_ARGS(wc, request));
	}
}
EXPORT_SYMBOL_GPL(dbf_cqe_log);

MODULE_DESCRIPTION("Logs RDMA completions into a dbf log");
MODULE_LICENSE("GPL");
