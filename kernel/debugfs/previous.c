// SPDX-License-Identifier: GPL-2.0
/* The file .previous: the last boot's half of the reserved region, as a dump. */

#include <linux/elf.h>
#include <linux/security.h>
#include <uapi/dbf_stream.h>

#include "base/region.h"
#include "base/root.h"
#include "debugfs/debugfs.h"

struct head {
	Elf64_Ehdr file;
	Elf64_Phdr segment;
};

static struct head head;
static struct dentry *previous_file;

static int previous_open(struct inode *inode, struct file *file)
{
	int err = dbf_root_permit(inode, 0400);

	if (err)
		return err;
	/* It is raw memory, with addresses: for those whom /proc/kcore lets in. */
	if (!capable(CAP_SYSLOG) || !capable(CAP_SYS_RAWIO))
		return -EPERM;
	return security_locked_down(LOCKDOWN_KCORE);
}

static ssize_t previous_read(struct file *file, char __user *buf, size_t size,
			     loff_t *position)
{
	const struct dbf_half *half = &dbf_region.previous;
	loff_t offset = *position - sizeof(head);
	ssize_t done;

	if (offset < 0)
		return simple_read_from_buffer(buf, size, position, &head,
					       sizeof(head));
	done = simple_read_from_buffer(buf, size, &offset, half->start,
				       half->size);
	*position = offset + sizeof(head);
	return done;
}

static const struct file_operations previous_fops = {
	.owner = THIS_MODULE,
	.open = previous_open,
	.read = previous_read,
	.llseek = default_llseek,
};

int __init dbf_previous_init(void)
{
	const struct dbf_half *half = &dbf_region.previous;

	if (!half->start)
		return 0;
	head.file = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
			     ELF_DATA, EV_CURRENT },
		.e_type = ET_CORE,
		.e_version = EV_CURRENT,
		.e_phoff = offsetof(struct head, segment),
		.e_ehsize = sizeof(head.file),
		.e_phentsize = sizeof(head.segment),
		.e_phnum = 1,
	};
	head.segment = (Elf64_Phdr){
		.p_type = PT_LOAD,
		.p_flags = PF_R | DBF_PF_PREVIOUS,
		.p_offset = sizeof(head),
		.p_paddr = half->address,
		.p_filesz = half->size,
		.p_memsz = half->size,
	};
	previous_file = debugfs_create_file(".previous", DBF_ROOT_READABLE,
					    dbf_root_streams, NULL,
					    &previous_fops);
	if (!IS_ERR(previous_file))
		i_size_write(d_inode(previous_file), sizeof(head) + half->size);
	return dbf_root_error(previous_file);
}

void dbf_previous_exit(void)
{
	debugfs_remove(previous_file);
}
