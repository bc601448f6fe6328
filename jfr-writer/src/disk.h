/* The steps by which a file changes, each of which leaves it readable.
 *
 * All rests on one property of Linux: a killed write stops at a page boundary, so a write within
 * one page happens whole or not at all. Space without events is covered by a *blank*: an empty
 * chunk, or in an LZ4 file a skippable frame. Bytes are written where a blank or a pad hides them,
 * and revealed by one small write. */
#ifndef JFRW_DISK_H
#define JFRW_DISK_H

#include "chunk.h"

enum { JFRW_PAGE_BYTES = 4096 };

struct jfrw_disk {
    int fd;
    bool lz4;
    int64_t size; /* a multiple of the page size until the file is finished */
    struct jfrw_blank blank;
};

static inline int64_t jfrw_round_up(int64_t offset, int64_t unit)
{
    return (offset + unit - 1) / unit * unit;
}

int jfrw_disk_write(const struct jfrw_disk *disk, int64_t offset, const void *bytes, size_t size);

/* Fills an empty `out` with the bytes from `start` to `end`. */
int jfrw_disk_read(const struct jfrw_disk *disk, int64_t start, int64_t end,
                   struct jfrw_buffer *out);

/* Makes `start` to `end` read as nothing. Atomic if `start` is aligned: to a page, or with LZ4
 * to JFRW_SKIP_BYTES. */
int jfrw_disk_blank(struct jfrw_disk *disk, int64_t start, int64_t end);

/* Appends blanks, to reach `needed` and if possible somewhat more. */
int jfrw_disk_grow(struct jfrw_disk *disk, int64_t needed, int64_t limit);

/* Cuts off the blanks from `size` on. */
int jfrw_disk_truncate(struct jfrw_disk *disk, int64_t size);

#endif
