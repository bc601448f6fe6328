/* The outer structure of a chunk: a header, then records, each an event, a checkpoint or metadata.
 */
#ifndef READER_LAYOUT_H
#define READER_LAYOUT_H

#include "reader/cursor.h"
#include "reader/recording.h"

#include <jfr/format.h>

#define CHUNK_MAGIC "FLR" /* with its NUL */

enum { CHUNK_FINISHED = 0, CHUNK_HEADER_IN_FLUX = 255 };

struct header {
    uint16_t major, minor;
    uint64_t size_bytes;
    uint64_t checkpoint_offset;
    uint64_t metadata_offset;
    struct clock clock;
    int64_t duration_ns;
    uint8_t state;
    uint8_t flags;
};

/* False unless `bytes` starts with a whole header of a version that we read. */
bool header_read(const uint8_t *bytes, size_t size, struct header *header);
bool header_equal(const struct header *a, const struct header *b);

struct record {
    uint64_t type_id;
    uint64_t size_bytes;
    struct cursor body; /* what follows the type id, as far as the chunk has it */
};

enum record_state {
    RECORD_WHOLE,
    RECORD_CUT,     /* runs past the end of the chunk */
    RECORD_INVALID, /* too small to hold its own size and type */
};

static inline enum record_state record_read(const uint8_t *at, const uint8_t *end,
                                            struct record *record)
{
    struct cursor cursor = {at, end};
    record->size_bytes = cursor_varint(&cursor);
    record->type_id = cursor_varint(&cursor);
    record->body = cursor;
    if (G_UNLIKELY(cursor.failed || record->size_bytes > (uint64_t)(end - at)))
        return RECORD_CUT;
    if (G_UNLIKELY(record->size_bytes < (uint64_t)(cursor.at - at)))
        return RECORD_INVALID;
    record->body.end = at + record->size_bytes;
    return RECORD_WHOLE;
}

/* An empty checkpoint that covers the unused end of a live chunk, and may reach beyond it. */
bool record_is_pad(const struct record *record);

/* What one pass over a chunk's records finds, as offsets. */
struct outline {
    uint32_t metadata;    /* the last such record, even if cut; or 0 */
    uint32_t events_end;  /* after the last event */
    uint32_t last_record; /* whole or not */
    bool whole;           /* the records reach the end of the chunk */
};

/* Appends the offset of each checkpoint, as a uint32_t, to `checkpoints` unless that is NULL. */
struct outline outline_read(const uint8_t *chunk, size_t size, GArray *checkpoints);

#endif
