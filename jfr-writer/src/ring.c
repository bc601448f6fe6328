#include "ring.h"

#include "frame.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

struct placed {
    int64_t start;
    int64_t end;
    int64_t start_ticks;
    int64_t end_ticks;
};

int64_t jfrw_ring_chunk_bytes(int64_t max_bytes, bool lz4)
{
    /* A chunk that will be compressed waits in memory, and is lost in a kill. */
    return MIN(max_bytes / 16, lz4 ? 2 << 20 : 8 << 20);
}

/* The summary's area is a page and two halves. The page holds a blank that either ends where the
 * first half starts, or hides it; the first half's own blank hides the second. So a summary is
 * written out of sight, and replaces the previous one in a single write. */
static int64_t half_bytes(const struct jfrw_ring *ring)
{
    return jfrw_round_up(MIN(ring->max_bytes / 16, 2 << 20), JFRW_PAGE_BYTES);
}

static int64_t area_bytes(const struct jfrw_ring *ring)
{
    return JFRW_PAGE_BYTES + 2 * half_bytes(ring);
}

static int64_t next_half(const struct jfrw_ring *ring)
{
    return ring->summary + JFRW_PAGE_BYTES + ring->second_half * half_bytes(ring);
}

static int stage_summary(struct jfrw_ring *ring)
{
    struct jfrw_buffer stored = {0};
    jfrw_buffer_append(&stored, ring->summary_chunk.data, ring->summary_chunk.size);
    int err = stored.failed ? -ENOMEM : 0;
    if (!err && ring->disk.lz4)
        err = jfrw_frame_compress(&stored);
    if (!err && (int64_t)stored.size > half_bytes(ring) - JFRW_BLANK_MAX_BYTES)
        err = -EMSGSIZE;
    int64_t half = next_half(ring);
    if (!err)
        err = jfrw_disk_write(&ring->disk, half, stored.data, stored.size);
    if (!err)
        err = jfrw_disk_blank(&ring->disk, half + (int64_t)stored.size,
                              ring->summary + area_bytes(ring));
    jfrw_buffer_free(&stored);
    return err;
}

static int reveal_summary(struct jfrw_ring *ring)
{
    int err = jfrw_disk_blank(&ring->disk, ring->summary, next_half(ring));
    ring->second_half = !ring->second_half;
    return err;
}

/* Takes the oldest chunk off the list, and folds it into the summary. */
static int summarize_oldest(struct jfrw_ring *ring, struct placed *oldest)
{
    memcpy(oldest, ring->chunks.data, sizeof *oldest);
    ring->chunks.size -= sizeof *oldest;
    memmove(ring->chunks.data, ring->chunks.data + sizeof *oldest, ring->chunks.size);
    if (!ring->has_dropped)
        ring->gap_start_ticks = oldest->start_ticks;
    ring->has_dropped = true;
    if (!ring->summarize)
        return 0;

    /* In an LZ4 file, an empty skippable frame precedes each chunk's frame. */
    struct jfrw_buffer chunk = {0};
    int err = jfrw_disk_read(&ring->disk, oldest->start + (ring->disk.lz4 ? JFRW_SKIP_BYTES : 0),
                             oldest->end, &chunk);
    if (!err && ring->disk.lz4)
        err = jfrw_frame_decompress(&chunk);
    if (!err) {
        struct jfrw_buffer previous = ring->summary_chunk;
        const struct jfr_dropped dropped = {
            .chunk = chunk.data,
            .chunk_bytes = chunk.size,
            .summary = previous.data,
            .summary_bytes = previous.size,
            .start_ticks = ring->gap_start_ticks,
            .end_ticks = oldest->end_ticks,
            /* The page held back covers the closing blank, and LZ4's framing. */
            .room_bytes = half_bytes(ring) - JFRW_PAGE_BYTES,
        };
        ring->summary_chunk = (struct jfrw_buffer){0};
        err = ring->summarize(ring->context, &dropped, &ring->summary_chunk);
        jfrw_buffer_free(&previous);
    }
    jfrw_buffer_free(&chunk);
    return err;
}

/* Blanks the oldest chunks up to at least `*end`, and moves `*end` to where they stop. The first
 * time, the summary's area is taken from them. */
static int drop_chunks(struct jfrw_ring *ring, int64_t start, int64_t *end)
{
    struct placed oldest = {.end = start};
    int err = ring->drop_error;
    while (!err && oldest.end < *end)
        err = summarize_oldest(ring, &oldest);
    *end = oldest.end;

    /* The summary appears right after the chunks go: a kill in between loses their share of it,
     * where the other order would count it twice. */
    bool takes_area = start == ring->summary;
    if (!err && takes_area)
        err = jfrw_disk_blank(&ring->disk, start, *end);
    if (!err && ring->summarize)
        err = stage_summary(ring);
    if (!err)
        err = jfrw_disk_blank(&ring->disk, takes_area ? ring->start : start, *end);
    if (!err && ring->summarize)
        err = reveal_summary(ring);
    else if (!err && takes_area)
        err = jfrw_disk_blank(&ring->disk, start, ring->start);
    return ring->drop_error = err;
}

/* Whether the chunks to drop next lie between the open one and the end of the file. */
static bool is_on_later_lap(const struct jfrw_ring *ring)
{
    return ring->free_end < ring->disk.size;
}

int jfrw_ring_make_room(struct jfrw_ring *ring, int64_t end)
{
    int err = 0;
    if (end > ring->free_end && is_on_later_lap(ring)) {
        int64_t reached = MIN(end, ring->disk.size);
        err = drop_chunks(ring, ring->free_end, &reached);
        if (!err)
            ring->free_end = reached;
    }
    if (end > ring->free_end && !err) {
        err = jfrw_disk_grow(&ring->disk, end, ring->max_bytes);
        ring->free_end = ring->disk.size;
    }
    return err;
}

/* Ends the file after the newest chunk, and continues at the start of the ring. */
static int wrap(struct jfrw_ring *ring)
{
    /* The file must end on a page boundary to grow again, so the newest chunk takes the rest. */
    int64_t end = jfrw_round_up(ring->open, JFRW_PAGE_BYTES);
    int err = jfrw_ring_make_room(ring, MAX(ring->disk.size, end + JFRW_PAGE_BYTES));
    if (!err && end > ring->open) {
        err = jfrw_disk_blank(&ring->disk, ring->open, ring->free_end);
        if (!err)
            err = jfrw_disk_blank(&ring->disk, end, ring->free_end);
        if (!err)
            err = jfrw_disk_blank(&ring->disk, ring->open, end);
        ((struct placed *)(ring->chunks.data + ring->chunks.size))[-1].end = end;
    }
    if (!err)
        err = jfrw_disk_truncate(&ring->disk, end);
    if (err)
        return err;

    ring->free_end = ring->start;
    if (!ring->summary) {
        ring->summary = ring->start;
        ring->start += area_bytes(ring);
        ring->free_end = ring->start + JFRW_PAGE_BYTES;
        err = drop_chunks(ring, ring->summary, &ring->free_end);
    }
    ring->open = ring->start;
    return err;
}

int jfrw_ring_advance(struct jfrw_ring *ring, int64_t end, int64_t start_ticks, int64_t end_ticks)
{
    const struct placed chunk = {ring->open, end, start_ticks, end_ticks};
    ring->open = end;
    if (ring->start)
        jfrw_buffer_append(&ring->chunks, &chunk, sizeof chunk);
    else if (end >= ring->max_bytes / 8)
        ring->start = end;
    if (ring->chunks.failed)
        return -ENOMEM;

    /* Room for a chunk, for what its caller may add beyond the good size, and for slack. */
    int64_t largest =
        jfrw_ring_chunk_bytes(ring->max_bytes, false) + ring->max_bytes / 8 + 8 * JFRW_PAGE_BYTES;
    int64_t least_lap = JFRW_PAGE_BYTES + (ring->summary ? 0 : area_bytes(ring));
    int err = 0;
    if (ring->start && end - ring->start >= least_lap && end > ring->max_bytes - largest)
        err = wrap(ring);
    return err ? err : jfrw_ring_make_room(ring, ring->open + JFRW_PAGE_BYTES);
}

int jfrw_ring_finish(struct jfrw_ring *ring, int64_t end)
{
    return is_on_later_lap(ring) ? 0 : jfrw_disk_truncate(&ring->disk, end);
}

void jfrw_ring_free(struct jfrw_ring *ring)
{
    jfrw_buffer_free(&ring->chunks);
    jfrw_buffer_free(&ring->summary_chunk);
}
