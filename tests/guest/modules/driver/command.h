/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing the commands that tests send to the driver. */
#ifndef DBF_TEST_COMMAND_H
#define DBF_TEST_COMMAND_H

#include <linux/dbf.h>

/*
 * A command takes its arguments one by one. A missing or wrong one sets @bad
 * and yields a harmless value, so that a handler checks once, before it acts.
 */
struct command {
	char *rest;
	bool bad;
};

char *take_word(struct command *cmd);
char *take_rest(struct command *cmd);
long long take_number(struct command *cmd);
int take_choice(struct command *cmd, const char *const *choices);
debug_info_t *take_log(struct command *cmd);
struct debug_view *take_view(struct command *cmd);
const struct dbf_field *take_fields(struct command *cmd);

static inline bool has_more(const struct command *cmd)
{
	return cmd->rest && *cmd->rest;
}

/* Whether the arguments were right, and none is left over. */
static inline bool well_formed(const struct command *cmd)
{
	return !cmd->bad && !has_more(cmd);
}

__printf(1, 2) void reply(const char *format, ...);

/* Each returns 0, or the error for the write that carried the command. */
int do_register(struct command *cmd);
int do_register_mode(struct command *cmd);
int do_create(struct command *cmd);
int do_unregister(struct command *cmd);
int do_abandon(struct command *cmd);
int do_info(struct command *cmd);
int do_level(struct command *cmd);
int do_enabled(struct command *cmd);
int do_view(struct command *cmd);
int do_unview(struct command *cmd);
int do_dump(struct command *cmd);
int do_dump_size(struct command *cmd);
int do_records(struct command *cmd);
int do_plug(struct command *cmd);
int do_unplug(struct command *cmd);
int do_coredump(struct command *cmd);
int do_fail(struct command *cmd);
int do_fail_and_go(struct command *cmd);
int do_error(struct command *cmd);
int do_chatter(struct command *cmd);
int do_event(struct command *cmd);
int do_exception(struct command *cmd);
int do_message(struct command *cmd);
int do_burst(struct command *cmd);
int do_writer(struct command *cmd);
int do_writer_wait(struct command *cmd);
int do_writer_stop(struct command *cmd);
int do_crowd(struct command *cmd);
int do_disperse(struct command *cmd);
int do_trouble(struct command *cmd);
int do_oops(struct command *cmd);
int do_warn(struct command *cmd);
int do_printk(struct command *cmd);
int do_panic(struct command *cmd);

extern const struct dbf_field sample_fields[];

debug_info_t *find_device_log(const char *name);
void stop_writer(void);
void stop_writer_of(debug_info_t *log);
void unregister_all_logs(void);

#endif /* DBF_TEST_COMMAND_H */
