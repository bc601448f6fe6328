/* The metadata of format 0.9, which Oracle's JDK 7 and 8 and early async-profiler wrote. It ends
 * the chunk, and lists for each producer its structures, event types and constant pools. */
#ifndef READER_LEGACY_TABLES_H
#define READER_LEGACY_TABLES_H

#include "reader/arena.h"
#include "reader/cursor.h"
#include "reader/value.h"

enum old_data {
    OLD_BOOLEAN,
    OLD_BYTE,
    OLD_U1,
    OLD_SHORT,
    OLD_U2,
    OLD_INT,
    OLD_U4,
    OLD_LONG,
    OLD_U8,
    OLD_FLOAT,
    OLD_DOUBLE,
    OLD_UTF8,
    OLD_UTF16,
    OLD_ARRAY,
    OLD_STRUCT,
    OLD_STRUCT_ARRAY,
};

/* What a number means: a unit, or else the pool that it is a key into. */
enum old_content {
    OLD_PLAIN,
    OLD_BYTES,
    OLD_EPOCH_MS,
    OLD_MS,
    OLD_NS,
    OLD_TICKS,
    OLD_ADDRESS,
    OLD_OS_THREAD,
    OLD_JAVA_THREAD,
    OLD_STACK,
    OLD_CLASS,
    OLD_PERCENTAGE,
};

struct old_field {
    const char *name, *label, *description;
    enum old_data data; /* of an array, that of its items; never OLD_ARRAY or OLD_STRUCT_ARRAY */
    bool array;
    uint32_t content;
    struct old_struct *members; /* for OLD_STRUCT */
};

struct old_struct {
    struct old_field *fields;
    uint32_t field_count;
    struct jfr_type *type; /* today's, once made */
    bool in_making;
};

struct old_event {
    uint32_t id;
    const char *label, *description, *path;
    bool from_oracle; /* so that `path` may have a name today */
    bool has_start, has_thread, has_stack, is_periodic;
    struct old_struct *members;
    struct jfr_type *type;
};

struct old_pool {
    uint32_t id;
    const char *name;
    enum old_data key;
    struct old_struct *members;
    struct jfr_type *type;
};

struct old_tables {
    struct arena arena;
    GHashTable *events; /* by id */
    GHashTable *pools;  /* by id */
    GPtrArray *event_list, *pool_list;
    struct clock clock;
    int64_t end_ns;
    int64_t utc_offset_ms;
};

/* `cursor` is behind the metadata's size and type. Clear the tables whatever the result. */
bool old_tables_read(struct old_tables *tables, struct cursor *cursor);
void old_tables_clear(struct old_tables *tables);

/* A 32-bit count of things that take at least a byte each. */
uint32_t old_read_count(struct cursor *cursor);

/* An OLD_UTF8 or OLD_UTF16 string, as UTF-8 with a NUL after it. */
struct text old_read_text(struct cursor *cursor, enum old_data data, struct arena *arena);

#endif
