#include <jfr/encode.h>
#include <jfr/format.h>

#include <endian.h>
#include <string.h>

static uint8_t *encode_bytes(uint8_t *out, const uint8_t *end, const void *bytes, size_t size)
{
    if ((size_t)(end - out) < size)
        return NULL;
    memcpy(out, bytes, size);
    return out + size;
}

static uint8_t *encode_byte(uint8_t *out, const uint8_t *end, uint8_t byte)
{
    return encode_bytes(out, end, &byte, 1);
}

__attribute__((cold)) static uint8_t *encode_last_varint(uint8_t *out, const uint8_t *end,
                                                         uint64_t value)
{
    uint8_t bytes[JFR_VARINT_MAX_BYTES];
    return encode_bytes(out, end, bytes, jfr_put_varint(bytes, value) - bytes);
}

static inline uint8_t *encode_varint(uint8_t *out, const uint8_t *end, uint64_t value)
{
    if (end - out < JFR_VARINT_MAX_BYTES)
        return encode_last_varint(out, end, value);
    return jfr_put_varint(out, value);
}

static uint8_t *encode_string(uint8_t *out, const uint8_t *end, const struct jfr_value *value)
{
    if (value->length == 0)
        return encode_byte(out, end, value->text ? JFR_TAG_EMPTY : JFR_TAG_NULL);
    out = encode_byte(out, end, value->text ? JFR_TAG_UTF8 : JFR_TAG_POOLED);
    if (out)
        out = encode_varint(out, end, value->key);
    return out && value->text ? encode_bytes(out, end, value->text, value->length) : out;
}

static uint8_t *encode_real(uint8_t *out, const uint8_t *end, enum jfr_kind kind, double real)
{
    if (kind == JFR_FLOAT) {
        union {
            float real;
            uint32_t bits;
        } narrow = {(float)real};
        narrow.bits = htobe32(narrow.bits);
        return encode_bytes(out, end, &narrow, sizeof narrow);
    }
    uint64_t bits = htobe64(((struct jfr_value){.real = real}).key);
    return encode_bytes(out, end, &bits, sizeof bits);
}

static uint8_t *encode_field(uint8_t *out, const uint8_t *end, const struct jfr_field *field,
                             const struct jfr_value *value);

static uint8_t *encode_value(uint8_t *out, const uint8_t *end, const struct jfr_type *type,
                             const struct jfr_value *value)
{
    switch (type->kind) {
    case JFR_BOOLEAN:
        return encode_byte(out, end, value->integer != 0);
    case JFR_BYTE:
        return encode_byte(out, end, (uint8_t)value->integer);
    case JFR_CHAR:
    case JFR_SHORT:
        return encode_varint(out, end, (uint16_t)value->integer);
    case JFR_INT:
        return encode_varint(out, end, (uint32_t)value->integer);
    case JFR_LONG:
        return encode_varint(out, end, value->key);
    case JFR_FLOAT:
    case JFR_DOUBLE:
        return encode_real(out, end, type->kind, value->real);
    case JFR_STRING:
        return encode_string(out, end, value);
    default:
        if (value->items)
            return jfr_encode_fields(out, end, type, value->items);
        for (size_t i = 0; i < type->field_count && out; i++)
            out = encode_field(out, end, &type->fields[i], &(struct jfr_value){0});
        return out;
    }
}

static uint8_t *encode_array(uint8_t *out, const uint8_t *end, const struct jfr_field *field,
                             const struct jfr_value *array)
{
    out = encode_varint(out, end, array->length);
    for (size_t i = 0; i < array->length && out; i++)
        out = field->pooled ? encode_varint(out, end, array->items[i].key)
                            : encode_value(out, end, field->type, &array->items[i]);
    return out;
}

__attribute__((noinline)) static uint8_t *encode_field(uint8_t *out, const uint8_t *end,
                                                       const struct jfr_field *field,
                                                       const struct jfr_value *value)
{
    if (field->array)
        return encode_array(out, end, field, value);
    return field->pooled ? encode_varint(out, end, value->key)
                         : encode_value(out, end, field->type, value);
}

/* Recording an exception comes through here, so what events mostly hold is handled in place. */
__attribute__((always_inline)) static inline uint8_t *
encode_fields(uint8_t *out, const uint8_t *end, const struct jfr_field *field, size_t count,
              const struct jfr_value *value)
{
    for (const struct jfr_value *last = value + count; value < last; field++, value++) {
        uint64_t number = value->key;
        if (__builtin_expect(end - out > JFR_VARINT_MAX_BYTES && !field->array, true)) {
            if (field->pooled || field->type == &jfr_long ||
                (field->type == &jfr_int && number <= UINT32_MAX)) {
                out = jfr_put_varint(out, number);
                continue;
            }
            if (field->type == &jfr_string && !value->text) {
                *out++ = number ? JFR_TAG_POOLED : JFR_TAG_NULL;
                out = number ? jfr_put_varint(out, number) : out;
                continue;
            }
        }
        out = encode_field(out, end, field, value);
        if (!out)
            break;
    }
    return out;
}

uint8_t *jfr_encode_fields(uint8_t *out, const uint8_t *end, const struct jfr_type *type,
                           const struct jfr_value *values)
{
    if (type->kind >= JFR_BOOLEAN && type->kind <= JFR_STRING)
        return encode_value(out, end, type, values);
    return encode_fields(out, end, type->fields, type->field_count, values);
}

uint8_t *jfr_encode_head(uint8_t *out, const uint8_t *end, const struct jfr_type *type,
                         const struct jfr_value *values)
{
    size_t last = type->field_count - 1;
    out = encode_fields(out, end, type->fields, last, values);
    return out ? encode_varint(out, end, values[last].length) : NULL;
}

/* Most events are under 128 bytes, so one byte is left for the size. Longer ones move up. */
uint8_t *jfr_begin_event(uint8_t *out, const uint8_t *end, const struct jfr_type *type)
{
    return out < end ? encode_varint(out + 1, end, type->id) : NULL;
}

static uint8_t *end_long_event(uint8_t *event, uint8_t *out, const uint8_t *end)
{
    size_t body_bytes = out - event - 1;
    size_t size_bytes = 2;
    while ((body_bytes + size_bytes) >> (7 * size_bytes))
        size_bytes++;
    if ((size_t)(end - event) < size_bytes + body_bytes)
        return NULL;
    memmove(event + size_bytes, event + 1, body_bytes);
    return jfr_put_varint(event, size_bytes + body_bytes) + body_bytes;
}

uint8_t *jfr_end_event(uint8_t *event, uint8_t *out, const uint8_t *end)
{
    if (out - event >= 0x80)
        return end_long_event(event, out, end);
    *event = (uint8_t)(out - event);
    return out;
}

__attribute__((flatten)) uint8_t *jfr_encode_event(uint8_t *out, const uint8_t *end,
                                                   const struct jfr_type *type,
                                                   const struct jfr_value *values)
{
    uint8_t *next = jfr_begin_event(out, end, type);
    if (next)
        next = encode_fields(next, end, type->fields, type->field_count, values);
    return next ? jfr_end_event(out, next, end) : NULL;
}
