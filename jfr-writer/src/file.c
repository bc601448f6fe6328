#include "file.h"

#include "frame.h"

#include <jfr/format.h>

#include <errno.h>
#include <string.h>

/* Enough to end a chunk and start another, or to say why the recording stops. */
enum { SPARE_BYTES = 3 * JFRW_PAGE_BYTES };

/* JMC refuses a file that starts with a skippable frame, so a blank chunk comes first. */
static int put_first_frame(struct jfrw_file *file, struct jfrw_buffer *page)
{
    int err = jfrw_frame_compress(page);
    if (err || !jfrw_buffer_reserve(page, JFRW_PAGE_BYTES))
        return -ENOMEM;
    int64_t open = jfrw_round_up((int64_t)page->size + JFRW_SKIP_BYTES, JFRW_SKIP_BYTES);
    memset(page->data + page->size, 0, JFRW_PAGE_BYTES - page->size);
    jfrw_frame_put_skip(page->data + page->size, open - (int64_t)page->size);
    jfrw_frame_put_skip(page->data + open, JFRW_PAGE_BYTES - open);
    file->ring.open = open;
    file->ring.disk.size = JFRW_PAGE_BYTES;
    return jfrw_disk_write(&file->ring.disk, 0, page->data, JFRW_PAGE_BYTES);
}

int jfrw_file_create(struct jfrw_file *file, const struct jfrw_header *first, int64_t gmt_offset_ms)
{
    struct jfrw_disk *disk = &file->ring.disk;
    file->spare_bytes = SPARE_BYTES;
    int err = jfrw_blank_init(&disk->blank, first, gmt_offset_ms);
    if (!err && disk->lz4) {
        struct jfrw_buffer page = {0};
        jfrw_blank_span(&disk->blank, (int64_t)disk->blank.size);
        jfrw_buffer_append(&page, disk->blank.bytes, disk->blank.size);
        err = page.failed ? -ENOMEM : put_first_frame(file, &page);
        jfrw_buffer_free(&page);
        file->ring.free_end = disk->size;
    }
    return err ? err : jfrw_ring_make_room(&file->ring, JFRW_PAGE_BYTES + SPARE_BYTES);
}

static int write_header(struct jfrw_file *file, const struct jfrw_header *header)
{
    uint8_t bytes[JFR_HEADER_BYTES];
    jfrw_header_put(bytes, header);
    return jfrw_disk_write(&file->ring.disk, file->ring.open, bytes, sizeof bytes);
}

static int end_pad_at(struct jfrw_file *file, int64_t end)
{
    if (end - file->pad > JFRW_PAD_MAX_BYTES)
        return -EFBIG;
    uint8_t bytes[JFRW_PAD_BYTES];
    jfrw_pad_put(bytes, end - file->pad);
    return jfrw_disk_write(&file->ring.disk, file->ring.open + file->pad, bytes, sizeof bytes);
}

int jfrw_file_begin(struct jfrw_file *file, struct jfrw_header *header)
{
    struct jfrw_ring *ring = &file->ring;
    struct jfrw_blank blank = ring->disk.blank;
    header->metadata = blank.header.metadata;
    header->checkpoint = blank.header.checkpoint;
    blank.header = *header;
    jfrw_blank_span(&blank, ring->free_end - ring->open);
    file->header = blank.header;
    file->pad = (int64_t)blank.size - JFRW_PAD_BYTES;
    return jfrw_disk_write(&ring->disk, ring->open, blank.bytes, blank.size);
}

int64_t jfrw_file_first_hidden(const struct jfrw_file *file)
{
    return file->pad + JFRW_PAD_BYTES;
}

/* Makes the open chunk at least `size` bytes. A pad may reach past its chunk, so it goes first. */
static int extend(struct jfrw_file *file, int64_t size)
{
    if (size <= file->header.size)
        return 0;
    int err = jfrw_ring_make_room(&file->ring, file->ring.open + size);
    struct jfrw_header header = file->header;
    header.size = file->ring.free_end - file->ring.open;
    if (!err)
        err = end_pad_at(file, header.size);
    if (!err)
        err = write_header(file, &header);
    if (!err)
        file->header = header;
    return err;
}

int jfrw_file_write_hidden(struct jfrw_file *file, int64_t offset, const void *bytes, size_t size)
{
    int err = extend(file, offset + (int64_t)size + file->spare_bytes);
    return err ? err : jfrw_disk_write(&file->ring.disk, file->ring.open + offset, bytes, size);
}

int jfrw_file_commit(struct jfrw_file *file, const struct jfrw_header *header, int64_t offset,
                     struct jfrw_buffer *tail)
{
    uint8_t *pads = jfrw_buffer_reserve(tail, 2 * JFRW_PAD_BYTES);
    if (!pads)
        return -ENOMEM;
    /* The new pad will be rewritten in place, so it must not straddle two pages. */
    int64_t pad = offset + (int64_t)tail->size;
    if (pad % JFRW_PAGE_BYTES > JFRW_PAGE_BYTES - JFRW_PAD_BYTES) {
        jfrw_pad_put(pads, JFRW_PAD_BYTES);
        pads += JFRW_PAD_BYTES;
        pad += JFRW_PAD_BYTES;
    }
    int err = extend(file, pad + JFRW_PAD_BYTES + file->spare_bytes);
    if (err)
        return err;
    struct jfrw_header committed = *header;
    committed.size = file->header.size;
    jfrw_pad_put(pads, committed.size - pad);

    err = jfrw_file_write_hidden(file, offset, tail->data, pad + JFRW_PAD_BYTES - offset);
    if (!err)
        err = write_header(file, &committed);
    if (!err)
        err = end_pad_at(file, jfrw_file_first_hidden(file));
    if (!err) {
        file->header = committed;
        file->pad = pad;
    }
    return err;
}

int jfrw_file_roll_back(struct jfrw_file *file)
{
    file->spare_bytes = 0;
    return file->ring.disk.lz4 ? 0 : write_header(file, &file->header);
}

int jfrw_file_end(struct jfrw_file *file, bool last, int64_t *end)
{
    int64_t size = jfrw_round_up(jfrw_file_first_hidden(file), last ? 1 : JFRW_PAGE_BYTES);
    int err = extend(file, size + JFRW_BLANK_MAX_BYTES);
    /* A failed extension may have left blanks between the chunk and the end of its room. */
    if (!err)
        err = extend(file, file->ring.free_end - file->ring.open);
    *end = file->ring.open + size;
    file->header.size = size;
    file->header.last = last;
    if (!err)
        err = jfrw_disk_blank(&file->ring.disk, *end, file->ring.free_end);
    if (!err)
        err = write_header(file, &file->header);
    return err ? err : end_pad_at(file, size);
}

int jfrw_file_put_frame(struct jfrw_file *file, const struct jfrw_buffer *frame, int64_t *end)
{
    struct jfrw_ring *ring = &file->ring;
    int64_t frame_start = ring->open + JFRW_SKIP_BYTES;
    int64_t frame_end = frame_start + (int64_t)frame->size;
    *end = jfrw_round_up(frame_end + JFRW_SKIP_BYTES, JFRW_SKIP_BYTES);

    int err = jfrw_ring_make_room(ring, *end + JFRW_SKIP_BYTES + file->spare_bytes);
    if (!err)
        err = jfrw_disk_blank(&ring->disk, ring->open, ring->free_end);
    if (!err)
        err = jfrw_disk_write(&ring->disk, frame_start, frame->data, frame->size);
    if (!err)
        err = jfrw_disk_blank(&ring->disk, frame_end, *end);
    if (!err)
        err = jfrw_disk_blank(&ring->disk, *end, ring->free_end);
    return err ? err : jfrw_disk_blank(&ring->disk, ring->open, frame_start);
}
