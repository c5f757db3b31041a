// SPDX-License-Identifier: GPL-2.0
/*
 * Drives a Soft-RoCE device into real error completions, and logs them to
 * "cqe_rxe" through dbf_cqe. Each scenario connects two queue pairs of the
 * device to each other, so no packet leaves the machine. All of it happens
 * while the module loads; the log stays until it is unloaded.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <net/ipv6.h>
#include <rdma/ib_cache.h>

#include "dbf_cqe.h"

#define PORT 1
#define MESSAGE_SIZE 64
#define WARM_UP_SENDS 3
#define BAD_RKEY 0xbad0bad
#define TIMEOUT (30 * HZ)

/* Many times what an area of one page holds. */
#define FLOOD 200

struct scenario {
	const char *name;
	/* The request under test, and the sends that are queued behind it. */
	enum ib_wr_opcode opcode;
	bool expected_error;
	bool receiver_ready;
	int followers;
};

/*
 * The flood comes last. Nothing protects the entries of a queue pair that had
 * no unexpected error, until another's exception closes their area.
 */
static const struct scenario scenarios[] = {
	{ "healthy", IB_WR_SEND, .receiver_ready = true },
	{ "marked-good-send", IB_WR_SEND, .receiver_ready = true,
	  .expected_error = true },
	{ "marked-bad-rkey", IB_WR_RDMA_WRITE, .expected_error = true,
	  .followers = 2 },
	{ "receiver-not-ready", IB_WR_SEND, .followers = 4 },
	{ "bad-rkey", IB_WR_RDMA_WRITE, .followers = FLOOD },
};

struct endpoint {
	struct ib_qp *qp;
	struct dbf_cqe_qp cqe;
};

struct work {
	struct ib_cqe cqe;
	struct endpoint *endpoint;
	struct dbf_cqe_request request;
	struct ib_sge sge;
	union {
		struct ib_rdma_wr send;
		struct ib_recv_wr recv;
	};
};

/* Each send may need a receive. */
#define MAX_WORK (2 * (WARM_UP_SENDS + 1) + FLOOD)

struct rig {
	struct ib_device *device;
	struct ib_pd *pd;
	struct ib_cq *cq;
	struct rdma_ah_attr path;
	void *buffer;
	u64 dma;
	struct endpoint sender, receiver;
	int used, completed;
	struct work work[MAX_WORK];
};

static debug_info_t *rxe_log;
static int rxe_result = -ENODEV;

/* This is all that a driver has to do for dbf-cqe. */
static void work_done(struct ib_cq *cq, struct ib_wc *wc)
{
	struct work *work = container_of(wc->wr_cqe, struct work, cqe);
	struct rig *rig = cq->cq_context;

	dbf_cqe_log(&work->endpoint->cqe, wc, &work->request);
	rig->completed++;
}

static struct work *work_new(struct rig *rig, struct endpoint *endpoint,
			     enum ib_wc_opcode opcode)
{
	struct work *work = &rig->work[rig->used++];

	memset(work, 0, sizeof(*work));
	work->cqe.done = work_done;
	work->endpoint = endpoint;
	work->request.opcode = opcode;
	work->request.lkey = work->sge.lkey = rig->pd->local_dma_lkey;
	work->request.addr = work->sge.addr = rig->dma;
	work->request.length = work->sge.length = MESSAGE_SIZE;
	return work;
}

static int post_receive(struct rig *rig)
{
	struct work *work = work_new(rig, &rig->receiver, IB_WC_RECV);

	work->recv.wr_cqe = &work->cqe;
	work->recv.sg_list = &work->sge;
	work->recv.num_sge = 1;
	return ib_post_recv(rig->receiver.qp, &work->recv, NULL);
}

/* A send, or a write with a key that the peer never gave out. */
static struct work *prepare_send(struct rig *rig, enum ib_wr_opcode opcode)
{
	bool write = opcode == IB_WR_RDMA_WRITE;
	struct work *work = work_new(rig, &rig->sender,
				     write ? IB_WC_RDMA_WRITE : IB_WC_SEND);

	work->send.wr.wr_cqe = &work->cqe;
	work->send.wr.sg_list = &work->sge;
	work->send.wr.num_sge = 1;
	work->send.wr.opcode = opcode;
	if (write) {
		work->request.rkey = work->send.rkey = BAD_RKEY;
		work->request.remote_addr = work->send.remote_addr = 0x1000;
	}
	return work;
}

static int await_completions(struct rig *rig)
{
	unsigned long deadline = jiffies + TIMEOUT;

	for (;;) {
		ib_process_cq_direct(rig->cq, -1);
		if (rig->completed == rig->used)
			return 0;
		if (time_after(jiffies, deadline))
			return -ETIMEDOUT;
		usleep_range(500, 1000);
	}
}

/* Posts one chain, so that all of it is queued when its head fails. */
static int transfer(struct rig *rig, const struct scenario *scenario)
{
	struct work *head, *tail;
	int err, i;

	if (scenario->receiver_ready) {
		err = post_receive(rig);
		if (err)
			return err;
	}
	head = tail = prepare_send(rig, scenario->opcode);
	head->request.expected_error = scenario->expected_error;
	for (i = 0; i < scenario->followers; i++) {
		struct work *next = prepare_send(rig, IB_WR_SEND);

		tail->send.wr.next = &next->send.wr;
		tail = next;
	}
	err = ib_post_send(rig->sender.qp, &head->send.wr, NULL);
	return err ?: await_completions(rig);
}

static int endpoint_create(struct rig *rig, struct endpoint *endpoint)
{
	struct ib_qp_init_attr attr = {
		.send_cq = rig->cq,
		.recv_cq = rig->cq,
		.cap.max_send_wr = FLOOD + 1,
		.cap.max_recv_wr = 1,
		.cap.max_send_sge = 1,
		.cap.max_recv_sge = 1,
		.sq_sig_type = IB_SIGNAL_ALL_WR,
		.qp_type = IB_QPT_RC,
	};

	*endpoint = (struct endpoint){
		.qp = ib_create_qp(rig->pd, &attr),
		.cqe.log = rxe_log,
	};
	return PTR_ERR_OR_ZERO(endpoint->qp);
}

static int endpoint_connect(struct rig *rig, struct endpoint *endpoint,
			    const struct endpoint *peer)
{
	static const struct {
		enum ib_qp_state state;
		int mask;
	} steps[] = {
		{ IB_QPS_INIT,
		  IB_QP_PKEY_INDEX | IB_QP_PORT | IB_QP_ACCESS_FLAGS },
		{ IB_QPS_RTR, IB_QP_AV | IB_QP_PATH_MTU | IB_QP_DEST_QPN |
				      IB_QP_RQ_PSN | IB_QP_MAX_DEST_RD_ATOMIC |
				      IB_QP_MIN_RNR_TIMER },
		{ IB_QPS_RTS, IB_QP_TIMEOUT | IB_QP_RETRY_CNT |
				      IB_QP_RNR_RETRY | IB_QP_SQ_PSN |
				      IB_QP_MAX_QP_RD_ATOMIC },
	};
	struct ib_qp_attr attr = {
		.port_num = PORT,
		.qp_access_flags = IB_ACCESS_REMOTE_WRITE,
		.ah_attr = rig->path,
		.path_mtu = IB_MTU_1024,
		.dest_qp_num = peer->qp->qp_num,
		.max_dest_rd_atomic = 1,
		.max_rd_atomic = 1,
		.min_rnr_timer = IB_RNR_TIMER_000_01,
		.timeout = 20, /* 4.096 us * 2^20: four seconds */
		.retry_cnt = 7,
		.rnr_retry = 1,
	};
	int err = 0, i;

	for (i = 0; i < ARRAY_SIZE(steps) && !err; i++) {
		attr.qp_state = steps[i].state;
		err = ib_modify_qp(endpoint->qp, &attr,
				   IB_QP_STATE | steps[i].mask);
	}
	return err;
}

static int connect_and_transfer(struct rig *rig,
				const struct scenario *scenario)
{
	static const struct scenario warm_up = {
		.opcode = IB_WR_SEND,
		.receiver_ready = true,
	};
	int err, i;

	pr_info("%s: qp %u\n", scenario->name, rig->sender.qp->qp_num);
	err = endpoint_connect(rig, &rig->sender, &rig->receiver) ?:
		      endpoint_connect(rig, &rig->receiver, &rig->sender);
	for (i = 0; i < WARM_UP_SENDS && !err; i++)
		err = transfer(rig, &warm_up);
	return err ?: transfer(rig, scenario);
}

static int run_scenario(struct rig *rig, const struct scenario *scenario)
{
	int err;

	rig->used = rig->completed = 0;
	err = endpoint_create(rig, &rig->sender);
	if (err)
		return err;
	err = endpoint_create(rig, &rig->receiver);
	if (!err) {
		err = connect_and_transfer(rig, scenario);
		ib_destroy_qp(rig->receiver.qp);
	}
	ib_destroy_qp(rig->sender.qp);
	if (err)
		pr_err("%s: failed with %pe\n", scenario->name, ERR_PTR(err));
	return err;
}

/* The path from the device's first IPv4 address to that same address. */
static int find_path(struct rig *rig)
{
	int nr_gids = rig->device->port_data[PORT].immutable.gid_tbl_len;
	int err = -EADDRNOTAVAIL, i;

	rig->path.type = RDMA_AH_ATTR_TYPE_ROCE;
	rdma_ah_set_port_num(&rig->path, PORT);
	for (i = 0; i < nr_gids && err; i++) {
		const struct ib_gid_attr *attr;
		union ib_gid gid;

		attr = rdma_get_gid_attr(rig->device, PORT, i);
		if (IS_ERR(attr))
			continue;
		gid = attr->gid;
		if (ipv6_addr_v4mapped((struct in6_addr *)gid.raw)) {
			rdma_ah_set_grh(&rig->path, &gid, 0, i, 1, 0);
			err = rdma_read_gid_l2_fields(attr, NULL,
						      rig->path.roce.dmac);
		}
		rdma_put_gid_attr(attr);
	}
	if (err)
		pr_err("%s has no IPv4 address: give its interface one\n",
		       dev_name(&rig->device->dev));
	return err;
}

static int run_scenarios(struct rig *rig)
{
	int err = 0, i;

	rig->pd = ib_alloc_pd(rig->device, 0);
	if (IS_ERR(rig->pd))
		return PTR_ERR(rig->pd);
	rig->cq = ib_alloc_cq(rig->device, rig, MAX_WORK, 0, IB_POLL_DIRECT);
	if (IS_ERR(rig->cq)) {
		err = PTR_ERR(rig->cq);
		goto out_pd;
	}
	/* For a software device this cannot fail. */
	rig->dma = ib_dma_map_single(rig->device, rig->buffer, MESSAGE_SIZE,
				     DMA_BIDIRECTIONAL);
	for (i = 0; i < ARRAY_SIZE(scenarios) && !err; i++)
		err = run_scenario(rig, &scenarios[i]);
	ib_dma_unmap_single(rig->device, rig->dma, MESSAGE_SIZE,
			    DMA_BIDIRECTIONAL);
	ib_free_cq(rig->cq);
out_pd:
	ib_dealloc_pd(rig->pd);
	return err;
}

static int run_on(struct ib_device *device)
{
	struct rig *rig = kvzalloc(sizeof(*rig), GFP_KERNEL);
	int err = -ENOMEM;

	if (!rig)
		return err;
	rig->device = device;
	rig->buffer = kzalloc(MESSAGE_SIZE, GFP_KERNEL);
	if (rig->buffer)
		err = find_path(rig) ?: run_scenarios(rig);
	kfree(rig->buffer);
	kvfree(rig);
	return err;
}

/* Takes the first Soft-RoCE device. Real adapters are never touched. */
static int rxe_add(struct ib_device *device)
{
	if (device->ops.driver_id != RDMA_DRIVER_RXE || rxe_result != -ENODEV)
		return -EOPNOTSUPP;
	rxe_result = run_on(device);
	return 0;
}

static struct ib_client rxe_client = {
	.name = KBUILD_MODNAME,
	.add = rxe_add,
};

static int __init cqe_rxe_init(void)
{
	int err;

	rxe_log = dbf_cqe_register("cqe_rxe", 1, 4);
	if (!rxe_log)
		return -ENOMEM;
	/* Registering calls rxe_add() for each device that exists. */
	err = ib_register_client(&rxe_client);
	if (!err) {
		ib_unregister_client(&rxe_client);
		err = rxe_result;
	}
	if (err == -ENODEV)
		pr_err("no Soft-RoCE device: add one with `rdma link add`\n");
	if (err)
		debug_unregister(rxe_log);
	return err;
}

static void __exit cqe_rxe_exit(void)
{
	debug_unregister(rxe_log);
}

module_init(cqe_rxe_init);
module_exit(cqe_rxe_exit);

MODULE_DESCRIPTION("Drives Soft-RoCE into error completions for dbf-cqe");
MODULE_LICENSE("GPL");
