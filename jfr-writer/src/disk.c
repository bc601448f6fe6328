#include "disk.h"

#include "frame.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MAX_GROWTH_PAGES = 256 };

int jfrw_disk_write(const struct jfrw_disk *disk, int64_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(
            pwrite(disk->fd, (const uint8_t *)bytes + done, size - done, offset + done));
        if (written < 0)
            return -errno;
        done += written;
    }
    return 0;
}

int jfrw_disk_read(const struct jfrw_disk *disk, int64_t start, int64_t end,
                   struct jfrw_buffer *out)
{
    size_t size = end - start;
    if (!jfrw_buffer_reserve(out, size))
        return -ENOMEM;
    while (out->size < size) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(disk->fd, out->data + out->size, size - out->size, start + out->size));
        if (got <= 0)
            return got < 0 ? -errno : -EIO;
        out->size += got;
    }
    return 0;
}

static size_t put_blank(struct jfrw_disk *disk, uint8_t *out, int64_t size)
{
    if (disk->lz4) {
        jfrw_frame_put_skip(out, size);
        return JFRW_SKIP_BYTES;
    }
    jfrw_blank_span(&disk->blank, size);
    memcpy(out, disk->blank.bytes, disk->blank.size);
    return disk->blank.size;
}

int jfrw_disk_blank(struct jfrw_disk *disk, int64_t start, int64_t end)
{
    if (end - start > JFRW_PAD_MAX_BYTES)
        return -EFBIG;
    uint8_t bytes[JFRW_BLANK_MAX_BYTES];
    return jfrw_disk_write(disk, start, bytes, put_blank(disk, bytes, end - start));
}

/* Every page is a blank of its own, so the file is whole wherever a kill stops the write. */
static int append_pages(struct jfrw_disk *disk, int count)
{
    uint8_t page[JFRW_PAGE_BYTES] = {0};
    put_blank(disk, page, sizeof page);
    struct iovec pages[MAX_GROWTH_PAGES];
    for (int i = 0; i < count; i++)
        pages[i] = (struct iovec){page, sizeof page};

    ssize_t written = TEMP_FAILURE_RETRY(pwritev(disk->fd, pages, count, disk->size));
    if (written < 0)
        return -errno;
    int64_t torn = written % JFRW_PAGE_BYTES;
    disk->size += written - torn;
    if (torn == 0)
        return 0;
    /* A size limit, or a full disk with small blocks. Writing on tells which. */
    int err = jfrw_disk_write(disk, disk->size + torn, page + torn, sizeof page - torn);
    if (err)
        jfrw_disk_truncate(disk, disk->size);
    else
        disk->size += sizeof page;
    return err;
}

int jfrw_disk_grow(struct jfrw_disk *disk, int64_t needed, int64_t limit)
{
    int64_t ahead = MIN(disk->size / 8, MAX_GROWTH_PAGES * JFRW_PAGE_BYTES);
    int64_t wanted = MAX(needed, MIN(disk->size + ahead, limit - JFRW_PAGE_BYTES));
    int err = 0;
    while (disk->size < needed && !err)
        err = append_pages(disk,
                           MIN(howmany(wanted - disk->size, JFRW_PAGE_BYTES), MAX_GROWTH_PAGES));
    return disk->size >= needed ? 0 : err;
}

int jfrw_disk_truncate(struct jfrw_disk *disk, int64_t size)
{
    if (TEMP_FAILURE_RETRY(ftruncate(disk->fd, size)) < 0)
        return -errno;
    disk->size = size;
    return 0;
}
