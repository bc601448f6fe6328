#include "buffer.h"

#include <jfr/encode.h>

#include <stdlib.h>
#include <string.h>

uint8_t *jfrw_buffer_reserve(struct jfrw_buffer *buffer, size_t more)
{
    if (buffer->data && buffer->capacity - buffer->size >= more)
        return buffer->data + buffer->size;
    size_t capacity = buffer->size + (more > buffer->size ? more : buffer->size) + 256;
    uint8_t *data = more < SIZE_MAX / 2 ? realloc(buffer->data, capacity) : NULL;
    if (!data) {
        buffer->failed = true;
        return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return data + buffer->size;
}

void jfrw_buffer_append(struct jfrw_buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *out = size ? jfrw_buffer_reserve(buffer, size) : NULL;
    if (out) {
        memcpy(out, bytes, size);
        buffer->size += size;
    }
}

void jfrw_buffer_append_varint(struct jfrw_buffer *buffer, uint64_t value)
{
    uint8_t *out = jfrw_buffer_reserve(buffer, JFR_VARINT_MAX_BYTES);
    if (out)
        buffer->size = jfr_put_varint(out, value) - buffer->data;
}

void jfrw_buffer_take(struct jfrw_buffer *buffer, struct jfrw_buffer *from)
{
    jfrw_buffer_append(buffer, from->data, from->size);
    buffer->failed |= from->failed;
    jfrw_buffer_free(from);
}

void jfrw_buffer_begin_event(struct jfrw_buffer *buffer, uint8_t type_id, size_t body_bytes)
{
    size_t rest = 1 + body_bytes;
    jfrw_buffer_append_varint(buffer, rest + jfrw_varint_bytes(rest + jfrw_varint_bytes(rest)));
    jfrw_buffer_append_varint(buffer, type_id);
}

void jfrw_buffer_free(struct jfrw_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct jfrw_buffer){0};
}

size_t jfrw_varint_bytes(uint64_t value)
{
    uint8_t bytes[JFR_VARINT_MAX_BYTES];
    return jfr_put_varint(bytes, value) - bytes;
}
