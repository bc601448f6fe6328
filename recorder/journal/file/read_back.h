/* Steps through bytes that this agent wrote, by the descriptions that they were written from. */
#ifndef JOURNAL_FILE_READ_BACK_H
#define JOURNAL_FILE_READ_BACK_H

#include <jfr/type.h>

/* The bytes come from a file that others can change, so no read passes `end`. */
struct span {
    const uint8_t *at;
    const uint8_t *end;
};

/* Told of each key into a constant pool, and where its bytes are. */
struct key_visitor {
    void (*visit)(struct key_visitor *self, const struct jfr_type *pool, uint64_t key,
                  struct span bytes);
};

/* The events of a chunk that begins with its header. */
struct span read_back_chunk(const uint8_t *chunk, size_t size);

/* Takes the next event off `events`; false at the end. */
bool read_back_event(struct span *events, uint64_t *type_id, struct span *fields);

/* These advance `in`. At its end they read zeros. `visitor` may be NULL. */
uint64_t read_back_varint(struct span *in);
void read_back_field(struct span *in, const struct jfr_field *field, struct key_visitor *visitor);
void read_back_value(struct span *in, const struct jfr_type *type, struct key_visitor *visitor);

#endif
