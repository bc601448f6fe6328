/* Makes today's types from the tables of format 0.9. A new type has the old one's fields in their
 * order, after an event's usual ones; threads, frames and settings change their shape. */
#ifndef READER_LEGACY_TYPES_H
#define READER_LEGACY_TYPES_H

#include "reader/legacy/tables.h"

enum { FRAME_METHOD, FRAME_LINE, FRAME_BCI, FRAME_TYPE, FRAME_FIELDS };
enum {
    THREAD_OS_NAME,
    THREAD_OS_ID,
    THREAD_JAVA_NAME,
    THREAD_JAVA_ID,
    THREAD_GROUP,
    THREAD_FIELDS
};

struct new_types {
    struct jfr_type *thread; /* keyed by the system's id, for both of the old pools of threads */
    struct jfr_type *frame;
    struct jfr_type *setting;   /* startTime, id, name, value */
    struct jfr_type *data_loss; /* startTime, eventThread, amount */
};

/* Sets `type` throughout the tables, in whose arena the types live. False if a structure is empty
 * or holds itself. */
bool new_types_make(struct old_tables *tables, struct new_types *types);

/* The place among FRAME_FIELDS of an old frame's field, or -1. */
int new_frame_place(const char *old_name);

#endif
