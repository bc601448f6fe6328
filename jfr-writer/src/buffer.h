/* Bytes that grow. Names shared between the library's files start with jfrw_. */
#ifndef JFRW_BUFFER_H
#define JFRW_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros is an empty buffer. */
struct jfrw_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed; /* memory ran out and bytes are missing; saves a check after every append */
};

/* The end of the data, with room for `more` bytes after it; NULL if memory ran out. */
uint8_t *jfrw_buffer_reserve(struct jfrw_buffer *buffer, size_t more);
void jfrw_buffer_append(struct jfrw_buffer *buffer, const void *bytes, size_t size);
void jfrw_buffer_append_varint(struct jfrw_buffer *buffer, uint64_t value);

/* Moves all of `from`, and its failure, to the end of `buffer`. */
void jfrw_buffer_take(struct jfrw_buffer *buffer, struct jfrw_buffer *from);

/* Appends an event's size and type id, for `body_bytes` of fields. */
void jfrw_buffer_begin_event(struct jfrw_buffer *buffer, uint8_t type_id, size_t body_bytes);

/* Leaves an empty buffer. */
void jfrw_buffer_free(struct jfrw_buffer *buffer);

size_t jfrw_varint_bytes(uint64_t value);

#endif
