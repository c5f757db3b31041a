// SPDX-License-Identifier: GPL-2.0
/* The values of enum ib_wc_status, and where each one points. */
#include "status.h"

#define RD_ONLY \
	"how the driver maps statuses, as Linux offers no reliable datagrams"

const struct status statuses[] = {
	{ 0, "IB_WC_SUCCESS", "success", "nothing" },
	{ 1, "IB_WC_LOC_LEN_ERR", "local length error",
	  "the receive buffer's size against the message, and a send's against the port's limit" },
	{ 2, "IB_WC_LOC_QP_OP_ERR", "local queue pair operation error",
	  "whether the opcode, flags and number of segments suit this queue pair" },
	{ 3, "IB_WC_LOC_EEC_OP_ERR", "local end-to-end context operation error",
	  RD_ONLY },
	{ 4, "IB_WC_LOC_PROT_ERR", "local protection error",
	  "the lkey: its protection domain, range and access flags, and whether it is still registered" },
	{ 5, "IB_WC_WR_FLUSH_ERR", "work request flushed",
	  "what put the queue pair into the error state before this" },
	{ 6, "IB_WC_MW_BIND_ERR", "memory window bind error",
	  "the region's bind permission, and the window's range and access flags" },
	{ 7, "IB_WC_BAD_RESP_ERR", "bad response",
	  "whether both ends agree on queue pair numbers and sequence numbers" },
	{ 8, "IB_WC_LOC_ACCESS_ERR", "local access error",
	  "the key and access flags of the buffer that the peer wrote to with immediate data" },
	{ 9, "IB_WC_REM_INV_REQ_ERR", "remote invalid request",
	  "the peer queue pair's access flags, its receive buffer's size, and its limit on reads and atomics" },
	{ 10, "IB_WC_REM_ACCESS_ERR", "remote access error",
	  "the rkey, the remote address and length, and the remote region's access flags" },
	{ 11, "IB_WC_REM_OP_ERR", "remote operation error",
	  "the peer's own completion: often its receive buffer has a bad lkey" },
	{ 12, "IB_WC_RETRY_EXC_ERR", "transport retries exceeded",
	  "how much was in flight, then whether the peer and the path were up" },
	{ 13, "IB_WC_RNR_RETRY_EXC_ERR", "receiver-not-ready retries exceeded",
	  "whether the peer posts receives as fast as the sends come" },
	{ 14, "IB_WC_LOC_RDD_VIOL_ERR",
	  "local reliable datagram domain violation", RD_ONLY },
	{ 15, "IB_WC_REM_INV_RD_REQ_ERR",
	  "remote invalid reliable datagram request", RD_ONLY },
	{ 16, "IB_WC_REM_ABORT_ERR", "operation aborted by the peer",
	  "the peer's log at that time" },
	{ 17, "IB_WC_INV_EECN_ERR", "invalid end-to-end context number",
	  RD_ONLY },
	{ 18, "IB_WC_INV_EEC_STATE_ERR", "invalid end-to-end context state",
	  RD_ONLY },
	{ 19, "IB_WC_FATAL_ERR", "fatal error",
	  "the device's asynchronous events and the kernel log" },
	{ 20, "IB_WC_RESP_TIMEOUT_ERR", "response timeout",
	  "whether the management agent that was asked is running and reachable" },
	{ 21, "IB_WC_GENERAL_ERR", "general error",
	  "vendor_err, in the driver's source" },
	{ 0xbf, "FATAL_HW_ERR", "fatal hardware error",
	  "the request that set it off, then the kernel log, PCIe errors and the firmware's health report" },
	{ 0 },
};

const struct status *status_find(uint32_t code)
{
	static const struct status unknown = {
		.name = "UNKNOWN",
		.meaning = "not an ib_wc_status",
		.look_first =
			"the status and vendor_err, in the driver's source",
	};

	for (const struct status *status = statuses; status->name; status++)
		if (status->code == code)
			return status;
	return &unknown;
}
