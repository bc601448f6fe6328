#include "reader/value.h"

#include "reader/decoding.h"
#include "reader/limits.h"
#include "reader/string_codec.h"

void skip_item(struct cursor *cursor, const struct type *type, enum encoding encoding, int depth)
{
    if (encoding == ENCODING_STRING) {
        string_skip(cursor);
    } else if (encoding != ENCODING_STRUCT) {
        read_slot(cursor, cursor->at, type, encoding);
    } else if (type->field_count == 0 || depth >= LIMIT_NESTING) {
        /* With empty structs refused every value takes a byte, so time follows size. */
        cursor_fail(cursor);
    } else {
        for (uint32_t i = 0; i < type->field_count && !cursor->failed; i++)
            skip_field(cursor, &type->fields[i], depth + 1);
    }
}

void skip_field(struct cursor *cursor, const struct field *field, int depth)
{
    if (field->encoding == ENCODING_VARINT && !field->array) {
        cursor_varint(cursor);
        return;
    }
    uint64_t count = field->array ? cursor_count(cursor) : 1;
    if (field->encoding == ENCODING_VARINT)
        cursor_skip_varints(cursor, count);
    else if (field->encoding == ENCODING_BYTE)
        cursor_take(cursor, count);
    else if (field->type->only_varints)
        cursor_skip_varints(cursor, count * field->type->field_count);
    else
        for (; count > 0 && !cursor->failed; count--)
            skip_item(cursor, field->type, field->encoding, depth);
}

static int64_t narrow(uint64_t bits, enum jfr_kind kind, bool is_unsigned)
{
    switch (kind) {
    case JFR_BOOLEAN:
        return bits != 0;
    case JFR_BYTE:
        return is_unsigned ? (int64_t)(uint8_t)bits : (int64_t)(bits ^ 0x80) - 0x80;
    case JFR_CHAR:
        return (uint16_t)bits;
    case JFR_SHORT:
        return is_unsigned ? (int64_t)(uint16_t)bits : (int16_t)bits;
    case JFR_INT:
        return is_unsigned ? (int64_t)(uint32_t)bits : (int32_t)bits;
    default:
        return bits;
    }
}

static void set_string(struct value *value, uint64_t offset)
{
    const struct chunk *chunk = value->chunk;
    struct cursor cursor = {chunk->start + offset, chunk->end};
    switch (cursor_fixed(&cursor, 1)) {
    case JFR_TAG_NULL:
        break;
    case JFR_TAG_POOLED:
        value->kind = VALUE_KEY;
        value->key = cursor_varint(&cursor);
        break;
    default:
        value->kind = VALUE_STRING;
        value->at = chunk->start + offset;
    }
}

/* Completes a value whose chunk, field and type are set, from what read_slot gave. */
static void set_item(struct value *value, uint64_t slot, bool pooled)
{
    value->kind = VALUE_NULL;
    if (pooled) {
        value->kind = VALUE_KEY;
        value->key = slot;
        return;
    }
    switch (value->type->encoding) {
    case ENCODING_VARINT:
    case ENCODING_BYTE:
        value->kind = value->type->kind == JFR_BOOLEAN ? VALUE_BOOLEAN : VALUE_INTEGER;
        value->integer = narrow(slot, value->type->kind, value->field && value->field->is_unsigned);
        break;
    case ENCODING_FLOAT: {
        float real;
        memcpy(&real, &(uint32_t){slot}, sizeof real);
        value->kind = VALUE_REAL;
        value->real = real;
        break;
    }
    case ENCODING_DOUBLE:
        value->kind = VALUE_REAL;
        memcpy(&value->real, &slot, sizeof slot);
        break;
    case ENCODING_STRING:
        set_string(value, slot);
        break;
    case ENCODING_STRUCT:
        value->kind = VALUE_STRUCT;
        value->at = value->chunk->start + slot;
        break;
    }
}

static struct value field_value(struct chunk *chunk, const struct field *field, uint64_t slot)
{
    struct value value = {.chunk = chunk, .field = field, .type = field->type};
    if (field->array) {
        value.kind = VALUE_ARRAY;
        value.at = chunk->start + slot;
    } else {
        set_item(&value, slot, field->pooled);
    }
    return value;
}

/* Unlike read_field_slot, does not pass over a long value that nothing follows. */
static uint64_t peek_slot(const struct chunk *chunk, const uint8_t *at, const struct type *type,
                          enum encoding encoding)
{
    struct cursor cursor = {at, chunk->end};
    return encoding >= ENCODING_STRING ? (uint64_t)(at - chunk->start)
                                       : read_slot(&cursor, chunk->start, type, encoding);
}

static struct value field_value_at(struct chunk *chunk, const struct field *field,
                                   const uint8_t *at)
{
    enum encoding encoding = field->array ? ENCODING_STRUCT : field->encoding;
    return field_value(chunk, field, peek_slot(chunk, at, field->type, encoding));
}

static void look_up(struct value *value)
{
    struct chunk *chunk = value->chunk;
    const struct type *type = value->type;
    value->constant = pools_find(chunk, type, value->key);
    value->kind = VALUE_NULL;
    if (value->constant) {
        const uint8_t *at = chunk->start + value->constant->offset;
        set_item(value, peek_slot(chunk, at, type, type->encoding), false);
    }
}

struct value chunk_constant(struct chunk *chunk, const struct type *type, uint64_t key)
{
    struct value value = {.chunk = chunk, .type = type, .key = key};
    look_up(&value);
    return value;
}

struct value value_resolve(struct value value)
{
    for (int step = 0; step < LIMIT_NESTING; step++) {
        if (value.kind == VALUE_KEY) {
            look_up(&value);
        } else if (value.kind == VALUE_STRUCT && value.type->simple) {
            struct value inner = field_value_at(value.chunk, value.type->fields, value.at);
            if (value.field && value.field->unit && inner.kind != VALUE_ARRAY)
                inner.field = value.field;
            inner.constant = value.constant;
            value = inner;
        } else {
            return value;
        }
    }
    value.kind = VALUE_NULL;
    return value;
}

struct value event_raw(const struct event *event, const struct field *field)
{
    return field ? field_value(event->chunk, field, event->slots[field->index])
                 : (struct value){.chunk = event->chunk};
}

struct value event_value(const struct event *event, const struct field *field)
{
    return value_resolve(event_raw(event, field));
}

int64_t value_integer(const struct value *value)
{
    if (value->kind == VALUE_REAL)
        return value->real > -0x1p63 && value->real < 0x1p63 ? (int64_t)value->real : 0;
    return value->kind == VALUE_INTEGER || value->kind == VALUE_BOOLEAN ? value->integer : 0;
}

double value_real(const struct value *value)
{
    return value->kind == VALUE_REAL ? value->real : (double)value_integer(value);
}

/* `from_ticks` converts where the field has no fixed unit. */
static int64_t to_ns(const struct value *value, int64_t from_ticks(const struct chunk *, int64_t))
{
    int64_t number = value_integer(value), ns;
    if (value->kind != VALUE_INTEGER || number == INT64_MIN || number == INT64_MAX)
        return number;
    if (!value->field || value->field->unit_ns == 0)
        return from_ticks(value->chunk, number);
    if (__builtin_mul_overflow(number, value->field->unit_ns, &ns))
        return number < 0 ? INT64_MIN : INT64_MAX;
    return ns;
}

int64_t value_time_ns(const struct value *value)
{
    return to_ns(value, chunk_time_ns);
}

int64_t value_span_ns(const struct value *value)
{
    return to_ns(value, chunk_span_ns);
}

static struct text read_text(const struct value *value, GString *scratch, bool keep_surrogates)
{
    if (value->kind != VALUE_STRING)
        return (struct text){0};
    return string_read(&(struct cursor){value->at, value->chunk->end}, scratch, keep_surrogates);
}

struct text value_text(const struct value *value, GString *scratch)
{
    return read_text(value, scratch, false);
}

struct text value_exact_text(const struct value *value, GString *scratch)
{
    return read_text(value, scratch, true);
}

int64_t event_integer(const struct event *event, const struct field *field)
{
    if (field && field->encoding <= ENCODING_BYTE && !field->pooled && !field->array)
        return narrow(event->slots[field->index], field->type->kind, field->is_unsigned);
    struct value value = event_value(event, field);
    return value_integer(&value);
}

double event_real(const struct event *event, const struct field *field)
{
    struct value value = event_value(event, field);
    return value_real(&value);
}

int64_t event_time_ns(const struct event *event, const struct field *field)
{
    struct value value = event_value(event, field);
    return value_time_ns(&value);
}

int64_t event_span_ns(const struct event *event, const struct field *field)
{
    struct value value = event_value(event, field);
    return value_span_ns(&value);
}

struct text event_text(const struct event *event, const struct field *field, GString *scratch)
{
    struct value value = event_value(event, field);
    return value_text(&value, scratch);
}

struct members value_members(const struct value *value)
{
    struct members members = {.parent = *value};
    if (value->kind == VALUE_STRUCT) {
        members.count = value->type->field_count;
        members.at = value->at;
    } else if (value->kind == VALUE_ARRAY) {
        struct cursor cursor = {value->at, value->chunk->end};
        members.count = cursor_count(&cursor);
        members.at = cursor.at;
    }
    return members;
}

bool members_next_raw(struct members *members, struct value *member)
{
    if (members->next >= members->count)
        return false;
    const struct value *parent = &members->parent;
    struct chunk *chunk = parent->chunk;
    struct cursor cursor = {members->at, chunk->end};
    uint32_t index = members->next++;
    if (parent->kind == VALUE_ARRAY) {
        const struct field *field = parent->field;
        *member = (struct value){.chunk = chunk, .field = field, .type = field->type};
        set_item(member, read_slot(&cursor, chunk->start, field->type, field->encoding),
                 field->pooled);
    } else {
        const struct field *field = &parent->type->fields[index];
        *member = members->next == members->count
                      ? field_value_at(chunk, field, cursor.at)
                      : field_value(chunk, field, read_field_slot(&cursor, chunk->start, field));
    }
    members->at = cursor.at;
    return true;
}

void members_next_varints(struct members *members, uint64_t *fields)
{
    struct cursor cursor = {members->at, members->parent.chunk->end};
    for (uint32_t i = 0; i < members->parent.type->field_count; i++)
        fields[i] = cursor_varint(&cursor);
    members->at = cursor.at;
    members->next++;
}

bool members_next(struct members *members, struct value *member)
{
    if (!members_next_raw(members, member))
        return false;
    *member = value_resolve(*member);
    return true;
}

struct value value_member(const struct value *value, const char *name)
{
    const struct field *field = value->kind == VALUE_STRUCT ? type_field(value->type, name) : NULL;
    if (!field)
        return (struct value){.chunk = value->chunk};
    struct cursor cursor = {value->at, value->chunk->end};
    for (const struct field *before = value->type->fields; before < field; before++)
        skip_field(&cursor, before, 0);
    return value_resolve(field_value_at(value->chunk, field, cursor.at));
}

int64_t value_member_integer(const struct value *value, const char *name)
{
    struct value member = value_member(value, name);
    return value_integer(&member);
}

uint64_t value_key(const struct value *value)
{
    return value->constant ? value->constant->key : 0;
}
