// SPDX-License-Identifier: GPL-2.0
// A flight recorder for drivers/nvme/host/pci.c: each command, each completion
// and each timeout, in one log per controller. log.h has the record.

@ header @
@@
  #include "nvme.h"
+ #include "log.h"

@ member @
@@
  struct nvme_dev {
	...
	struct device *dev;
+	debug_info_t *log;
	...
  };

@ create @
identifier dev, pdev;
@@
  dev->dev = get_device(&pdev->dev);
+ dev->log = devm_dbf_create(&pdev->dev, "io", &nvme_log);

@ submit @
identifier nvmeq, cmd;
@@
  nvme_sq_copy_cmd(struct nvme_queue *nvmeq, struct nvme_command *cmd)
  {
+	nvme_note(debug_event, nvmeq, "submit", cmd, 0);
	...
  }

@ complete @
identifier req, cqe, nvmeq;
@@
  trace_nvme_sq(req, cqe->sq_head, nvmeq->sq_tail);
+ nvme_note(debug_event, nvmeq, "done", nvme_req(req)->cmd, le16_to_cpu(cqe->status) >> 1);

@ timeout @
identifier req;
statement S, first;
@@
  nvme_timeout(struct request *req)
  {
	... when != S
+	nvme_note(debug_exception, nvmeq, "timeout", nvme_req(req)->cmd, 0);
	first
	...
  }
