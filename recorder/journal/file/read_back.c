#include "journal/file/read_back.h"

#include <jfr/encode.h>
#include <jfr/format.h>

#include <sys/param.h>

static void skip(struct span *in, uint64_t size)
{
    in->at += MIN(size, (uint64_t)(in->end - in->at));
}

uint64_t read_back_varint(struct span *in)
{
    uint64_t value = 0;
    for (int i = 0; in->at < in->end; i++) {
        uint64_t byte = *in->at++;
        if (byte < 0x80 || i == JFR_VARINT_MAX_BYTES - 1)
            return value | byte << (7 * i);
        value |= (byte & 0x7f) << (7 * i);
    }
    return value;
}

struct span read_back_chunk(const uint8_t *chunk, size_t size)
{
    if (size < JFR_HEADER_BYTES)
        return (struct span){0};
    return (struct span){chunk + JFR_HEADER_BYTES, chunk + size};
}

bool read_back_event(struct span *events, uint64_t *type_id, struct span *fields)
{
    *fields = *events;
    uint64_t size = read_back_varint(fields);
    *type_id = read_back_varint(fields);
    if (size == 0 || size > (uint64_t)(events->end - events->at) || fields->at > events->at + size)
        return false;
    events->at += size;
    fields->end = events->at;
    return true;
}

static void read_key(struct span *in, const struct jfr_type *pool, struct key_visitor *visitor)
{
    const uint8_t *start = in->at;
    uint64_t key = read_back_varint(in);
    if (visitor)
        visitor->visit(visitor, pool, key, (struct span){start, in->at});
}

void read_back_field(struct span *in, const struct jfr_field *field, struct key_visitor *visitor)
{
    uint64_t count = field->array ? read_back_varint(in) : 1;
    for (uint64_t i = 0; i < count && in->at < in->end; i++) {
        if (field->pooled)
            read_key(in, field->type, visitor);
        else
            read_back_value(in, field->type, visitor);
    }
}

static void read_string(struct span *in, struct key_visitor *visitor)
{
    uint64_t tag = read_back_varint(in);
    if (tag == JFR_TAG_POOLED)
        read_key(in, &jfr_string, visitor);
    else if (tag == JFR_TAG_UTF8)
        skip(in, read_back_varint(in));
}

void read_back_value(struct span *in, const struct jfr_type *type, struct key_visitor *visitor)
{
    switch (type->kind) {
    case JFR_BOOLEAN:
    case JFR_BYTE:
        skip(in, 1);
        break;
    case JFR_FLOAT:
        skip(in, sizeof(float));
        break;
    case JFR_DOUBLE:
        skip(in, sizeof(double));
        break;
    case JFR_CHAR:
    case JFR_SHORT:
    case JFR_INT:
    case JFR_LONG:
        read_back_varint(in);
        break;
    case JFR_STRING:
        read_string(in, visitor);
        break;
    default:
        for (size_t i = 0; i < type->field_count; i++)
            read_back_field(in, &type->fields[i], visitor);
    }
}
