/* Turns values into JFR bytes. Keeps no state and allocates nothing, so any thread or signal
 * handler may encode into its own memory and hand the bytes to a writer later. */
#ifndef JFR_ENCODE_H
#define JFR_ENCODE_H

#include <jfr/type.h>

/* The value of one field. All zeros is 0, false, null or an empty array, as the field requires.
 *
 *   integer, boolean    integer
 *   float, double       real
 *   pooled field        key
 *   string              text and length (UTF-8); without text, key in jfr_string's pool
 *   struct              items, one for each field
 *   array               items and length; an array of structs holds one struct value each
 */
struct jfr_value {
    union {
        int64_t integer;
        double real;
        uint64_t key;
        size_t length;
    };
    union {
        const char *text;
        const struct jfr_value *items;
    };
};

/* Each function writes at `out`, never at or past `end`. It returns the address after the last
 * byte written, or NULL if there was too little room. `values` has one item for each field. */

/* A whole event, with its size and type id. */
uint8_t *jfr_encode_event(uint8_t *out, const uint8_t *end, const struct jfr_type *type,
                          const struct jfr_value *values);

/* The fields alone: a pool entry's value or an array's element. For jfr_string, one value. */
uint8_t *jfr_encode_fields(uint8_t *out, const uint8_t *end, const struct jfr_type *type,
                           const struct jfr_value *values);

/* The start of a struct whose last field is an array: its other fields, and values[last].length.
 * That many elements, each from jfr_encode_fields, complete it. */
uint8_t *jfr_encode_head(uint8_t *out, const uint8_t *end, const struct jfr_type *type,
                         const struct jfr_value *values);

/* For callers that make an event piece by piece: jfr_begin_event, its fields, jfr_end_event.
 * `event` is what jfr_begin_event was given as `out`, and `out` follows the last field. */
uint8_t *jfr_begin_event(uint8_t *out, const uint8_t *end, const struct jfr_type *type);
uint8_t *jfr_end_event(uint8_t *event, uint8_t *out, const uint8_t *end);

enum { JFR_VARINT_MAX_BYTES = 9 };

/* An integer, a key or an array's length. `out` must have room for JFR_VARINT_MAX_BYTES. */
static inline uint8_t *jfr_put_varint(uint8_t *out, uint64_t value)
{
    /* The ninth byte carries eight bits, and so has no "more" flag. */
#pragma GCC unroll 8
    for (int i = 1; i < JFR_VARINT_MAX_BYTES; i++) {
        if (value < 0x80)
            break;
        *out++ = (uint8_t)(value | 0x80);
        value >>= 7;
    }
    *out++ = (uint8_t)value;
    return out;
}

#endif
