/* Decides where in a file each chunk goes. An unbounded file only grows. A bounded one becomes
 *
 *     the first chunks | summary | later chunks, used as a ring
 *
 * where the open chunk grows over the oldest one. */
#ifndef JFRW_RING_H
#define JFRW_RING_H

#include "disk.h"

#include <jfr/writer.h>

/* Fills `summary` with one uncompressed chunk. */
typedef int jfrw_summarize(void *context, const struct jfr_dropped *dropped,
                           struct jfrw_buffer *summary);

struct jfrw_ring {
    struct jfrw_disk disk;
    int64_t max_bytes; /* INT64_MAX for no limit */
    jfrw_summarize *summarize;
    void *context;

    /* The open chunk starts here, and may use all up to `free_end`. */
    int64_t open;
    int64_t free_end;

    int64_t start;             /* of the ring; 0 while the first chunks are being written */
    struct jfrw_buffer chunks; /* those that may be dropped, oldest first */
    int64_t summary;           /* where its area starts; 0 before the ring's second lap */
    bool second_half;          /* which half of that area the next summary takes */
    struct jfrw_buffer summary_chunk;
    bool has_dropped;
    int64_t gap_start_ticks;
    int drop_error;
};

/* The size at which a chunk should end. */
int64_t jfrw_ring_chunk_bytes(int64_t max_bytes, bool lz4);

/* Moves `free_end` to at least `end`. What it gains is blank. */
int jfrw_ring_make_room(struct jfrw_ring *ring, int64_t end);

/* The open chunk now ends at `end`, where a blank up to `free_end` starts. Moves `open` to the
 * place of the next, with at least a page of room. */
int jfrw_ring_advance(struct jfrw_ring *ring, int64_t end, int64_t start_ticks, int64_t end_ticks);

/* As jfrw_ring_advance, for the last chunk. */
int jfrw_ring_finish(struct jfrw_ring *ring, int64_t end);

void jfrw_ring_free(struct jfrw_ring *ring);

#endif
