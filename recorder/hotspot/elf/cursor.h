/* A bounded reader of DWARF's encodings, in the processor's byte order. Past the end it gives zeros
 * and sets `failed`, so a parser checks once. Safe in signal handlers. */
#ifndef HOTSPOT_ELF_CURSOR_H
#define HOTSPOT_ELF_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct dwarf_cursor {
    uintptr_t at, end;
    bool failed;
};

static inline bool dwarf_more(const struct dwarf_cursor *cursor)
{
    return cursor->at < cursor->end;
}

/* Splits off the next `bytes`. */
static inline struct dwarf_cursor dwarf_take(struct dwarf_cursor *cursor, uint64_t bytes)
{
    if (bytes > cursor->end - cursor->at)
        return *cursor = (struct dwarf_cursor){.failed = true};
    cursor->at += bytes;
    return (struct dwarf_cursor){cursor->at - bytes, cursor->at, cursor->failed};
}

/* An unsigned number of 1 to 8 bytes. */
static inline uint64_t dwarf_fixed(struct dwarf_cursor *cursor, size_t bytes)
{
    uint64_t value = 0;
    struct dwarf_cursor part = dwarf_take(cursor, bytes);
    if (!part.failed && part.at)
        memcpy(&value, (const void *)part.at, bytes);
    return value;
}

static inline uint64_t dwarf_leb128(struct dwarf_cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = dwarf_fixed(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return is_signed && byte & 0x40 ? value | ~(uint64_t)0x7f << shift : value;
    }
    *cursor = (struct dwarf_cursor){.failed = true};
    return 0;
}

static inline uint64_t dwarf_unsigned(struct dwarf_cursor *cursor)
{
    return dwarf_leb128(cursor, false);
}

/* In two's complement, so that arithmetic on malformed input wraps. */
static inline uint64_t dwarf_signed(struct dwarf_cursor *cursor)
{
    return dwarf_leb128(cursor, true);
}

/* Bytes that are preceded by their number. */
static inline struct dwarf_cursor dwarf_block(struct dwarf_cursor *cursor)
{
    uint64_t bytes = dwarf_unsigned(cursor);
    return dwarf_take(cursor, bytes);
}

#endif
