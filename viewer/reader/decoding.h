/* The inside of an open chunk, shared by the files that decode it. */
#ifndef READER_DECODING_H
#define READER_DECODING_H

#include "reader/store.h"
#include "reader/value.h"

#include <jfr/format.h>

struct constant {
    uint64_t key;
    uint32_t offset; /* of its value in the chunk; 0 in an empty place */
    uint32_t symbol; /* its interned id plus one, or 0 until that is asked for */
};

/* An open hash table. */
struct pool {
    struct constant *places;
    uint32_t count;
    uint32_t shift;
};

struct chunk {
    struct recording *recording;
    const struct stored_chunk *stored;
    const struct schema *schema;
    size_t index;
    const uint8_t *start, *end;
    const uint8_t *next;
    const atomic_bool *cancelled;
    double ticks_per_ns;
    bool *wanted;       /* by type index */
    uint64_t *slots;    /* a number's bits, or the offset of anything longer */
    struct pool *pools; /* by type index; NULL until a constant is needed */
    GArray *checkpoints;
    bool noted_event, noted_type;
    GString *scratch;
    struct frame_cache *frames;
};

/* Moves past one value, or past one item if the field is an array. */
void skip_item(struct cursor *cursor, const struct type *type, enum encoding encoding, int depth);
void skip_field(struct cursor *cursor, const struct field *field, int depth);

/* Moves past a value. Returns a number's bits, or for anything longer its offset from `start`. */
static inline uint64_t read_slot(struct cursor *cursor, const uint8_t *start,
                                 const struct type *type, enum encoding encoding)
{
    uint64_t offset = cursor->at - start;
    switch (encoding) {
    case ENCODING_VARINT:
        return cursor_varint(cursor);
    case ENCODING_BYTE:
        return cursor_fixed(cursor, 1);
    case ENCODING_FLOAT:
        return cursor_fixed(cursor, 4);
    case ENCODING_DOUBLE:
        return cursor_fixed(cursor, 8);
    default: {
        if (encoding == ENCODING_STRING && cursor_left(cursor) > 0 &&
            *cursor->at == JFR_TAG_POOLED) {
            cursor->at++;
            cursor_varint(cursor);
            return offset;
        }
        /* Through a copy, so that the caller's cursor can stay in registers. */
        struct cursor copy = *cursor;
        skip_item(&copy, type, encoding, 0);
        *cursor = copy;
        return offset;
    }
    }
}

static inline uint64_t read_field_slot(struct cursor *cursor, const uint8_t *start,
                                       const struct field *field)
{
    if (G_LIKELY(!field->array))
        return read_slot(cursor, start, field->type, field->encoding);
    struct cursor copy = *cursor;
    uint64_t offset = copy.at - start;
    skip_field(&copy, field, 0);
    *cursor = copy;
    return offset;
}

/* The offsets of the chunk's checkpoints, as uint32_t, oldest first. */
const GArray *pools_checkpoints(struct chunk *chunk);
struct constant *pools_find(struct chunk *chunk, const struct type *type, uint64_t key);
void pools_free(struct chunk *chunk);

#endif
