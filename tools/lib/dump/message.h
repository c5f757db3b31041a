/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Room for the text of a message in a dump. */
#ifndef DBF_MESSAGE_H
#define DBF_MESSAGE_H

#include <uapi/dbf_format.h>
#include "codec/message.h"
#include "lib/libdbf.h"

#define DBF_MESSAGE_ROOM (DBF_TEXT_MAX + sizeof(DBF_CUT_MARK))

struct dbf_message {
	size_t size;
	/* A text was lost, or the data makes no sense; @text shows where. */
	bool damaged;
	char text[DBF_MESSAGE_ROOM];
};

/* @cut: the data is known to lack its end, which is then no damage. */
static inline void dbf_message_render(struct dbf_message *message,
				      const struct dbf_message_origin *origin,
				      const unsigned char *data, size_t size,
				      bool cut)
{
	struct dbf_output out = { .text = message->text, .room = DBF_TEXT_MAX };
	unsigned int faults = dbf_message_print(&out, origin, data, size);

	message->size = out.length;
	message->damaged = cut ? faults & DBF_MESSAGE_DAMAGED : faults;
}

#endif /* DBF_MESSAGE_H */
