/* The bounded cursor through which all bytes of a recording pass. A read past the end gives zeros
 * and sets `failed`, which stays set, so one check after several reads is enough. */
#ifndef READER_CURSOR_H
#define READER_CURSOR_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { VARINT_MAX_BYTES = 9 };

struct cursor {
    const uint8_t *at;
    const uint8_t *end;
    bool failed;
};

static inline size_t cursor_left(const struct cursor *cursor)
{
    return cursor->end - cursor->at;
}

static inline void cursor_fail(struct cursor *cursor)
{
    cursor->at = cursor->end;
    cursor->failed = true;
}

/* Returns the bytes passed, or NULL if there are too few. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size)
{
    if (G_UNLIKELY(size > cursor_left(cursor))) {
        cursor_fail(cursor);
        return NULL;
    }
    const uint8_t *bytes = cursor->at;
    cursor->at += size;
    return bytes;
}

/* A big-endian number of up to eight bytes. */
static inline uint64_t cursor_fixed(struct cursor *cursor, size_t size)
{
    const uint8_t *bytes = cursor_take(cursor, size);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static inline uint64_t cursor_varint(struct cursor *cursor)
{
    const uint8_t *at = cursor->at;
    uint64_t number = 0;
    if (G_LIKELY(cursor_left(cursor) >= VARINT_MAX_BYTES)) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            uint64_t byte = at[i];
            number |= (byte & 0x7f) << 7 * i;
            if (byte < 0x80) {
                cursor->at = at + i + 1;
                return number;
            }
        }
        cursor->at = at + VARINT_MAX_BYTES;
        return number | (uint64_t)at[8] << 56;
    }
    for (int shift = 0; at < cursor->end; shift += 7) {
        uint64_t byte = *at++;
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            cursor->at = at;
            return number;
        }
    }
    cursor_fail(cursor);
    return 0;
}

/* A count of things that take at least a byte each, so that it is safe to allocate or loop by. */
static inline uint32_t cursor_count(struct cursor *cursor)
{
    uint64_t count = cursor_varint(cursor);
    if (G_UNLIKELY(count > cursor_left(cursor))) {
        cursor_fail(cursor);
        return 0;
    }
    return count;
}

/* Stack traces are most of a constant pool and nothing but varints, so this counts their last
 * bytes eight at a time. */
static inline void cursor_skip_varints(struct cursor *cursor, uint64_t count)
{
    const uint64_t ones = 0x0101010101010101;
    while (count >= 8 && cursor_left(cursor) >= VARINT_MAX_BYTES) {
        uint64_t word;
        memcpy(&word, cursor->at, sizeof word);
        uint64_t last_bytes = ~GUINT64_FROM_LE(word) >> 7 & ones;
        cursor->at += last_bytes ? 8 - __builtin_clzll(last_bytes) / 8 : VARINT_MAX_BYTES;
        count -= last_bytes ? last_bytes * ones >> 56 : 1;
    }
    for (; count > 0 && !cursor->failed; count--)
        cursor_varint(cursor);
}

#endif
