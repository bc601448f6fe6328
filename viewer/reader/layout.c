#include "reader/layout.h"

enum { PAD_ZEROS = 5 };

bool header_read(const uint8_t *bytes, size_t size, struct header *header)
{
    if (size < JFR_HEADER_BYTES || memcmp(bytes, CHUNK_MAGIC, sizeof CHUNK_MAGIC) != 0)
        return false;
    struct cursor cursor = {bytes + sizeof CHUNK_MAGIC, bytes + JFR_HEADER_BYTES};
    header->major = cursor_fixed(&cursor, 2);
    header->minor = cursor_fixed(&cursor, 2);
    header->size_bytes = cursor_fixed(&cursor, 8);
    header->checkpoint_offset = cursor_fixed(&cursor, 8);
    header->metadata_offset = cursor_fixed(&cursor, 8);
    header->clock.start_ns = cursor_fixed(&cursor, 8);
    header->duration_ns = cursor_fixed(&cursor, 8);
    header->clock.start_ticks = cursor_fixed(&cursor, 8);
    header->clock.ticks_per_second = cursor_fixed(&cursor, 8);
    header->state = cursor_fixed(&cursor, 1);
    header->flags = bytes[JFR_HEADER_FLAGS];
    return header->major == 1 || header->major == 2;
}

bool header_equal(const struct header *a, const struct header *b)
{
    return a->size_bytes == b->size_bytes && a->checkpoint_offset == b->checkpoint_offset &&
           a->metadata_offset == b->metadata_offset && a->duration_ns == b->duration_ns &&
           a->state == b->state && memcmp(&a->clock, &b->clock, sizeof a->clock) == 0;
}

bool record_is_pad(const struct record *record)
{
    struct cursor body = record->body;
    return record->type_id == JFR_CHECKPOINT_ID && cursor_fixed(&body, PAD_ZEROS) == 0 &&
           !body.failed;
}

struct outline outline_read(const uint8_t *chunk, size_t size, GArray *checkpoints)
{
    struct outline outline = {.events_end = JFR_HEADER_BYTES, .whole = true};
    for (uint32_t offset = JFR_HEADER_BYTES; offset < size;) {
        struct record record;
        enum record_state state = record_read(chunk + offset, chunk + size, &record);
        outline.last_record = offset;
        if (state != RECORD_INVALID && !record.body.failed) {
            if (record.type_id == JFR_METADATA_ID)
                outline.metadata = offset;
            else if (record.type_id == JFR_CHECKPOINT_ID && checkpoints && !record_is_pad(&record))
                g_array_append_val(checkpoints, offset);
        }
        if (state != RECORD_WHOLE) {
            outline.whole = state == RECORD_CUT && record_is_pad(&record);
            break;
        }
        offset += record.size_bytes;
        if (record.type_id > JFR_CHECKPOINT_ID)
            outline.events_end = offset;
    }
    return outline;
}
