/* The types that a chunk's metadata declares. They are immutable, live as long as the recording,
 * and are shared by all chunks with the same metadata. */
#ifndef READER_SCHEMA_H
#define READER_SCHEMA_H

#include <glib.h>
#include <jfr/type.h>

/* What a stored number means. */
enum unit {
    UNIT_NONE,
    UNIT_TIMESTAMP, /* ticks or epoch milliseconds: read it with value_time_ns */
    UNIT_TIMESPAN,  /* ticks or a multiple of nanoseconds: read it with value_span_ns */
    UNIT_BYTES,
    UNIT_BITS,
    UNIT_BYTES_PER_SECOND,
    UNIT_BITS_PER_SECOND,
    UNIT_PERCENTAGE, /* 1.0 is 100% */
    UNIT_HERTZ,
    UNIT_ADDRESS,
};

/* The built-in types that the reader can intern; see symbols.h. */
enum shape { SHAPE_OTHER, SHAPE_THREAD, SHAPE_CLASS, SHAPE_METHOD, SHAPE_STACK, SHAPE_FRAME };

/* How a field is stored. A key is a varint. */
enum encoding {
    ENCODING_VARINT,
    ENCODING_BYTE,
    ENCODING_FLOAT,
    ENCODING_DOUBLE,
    ENCODING_STRING,
    ENCODING_STRUCT,
};

struct attribute {
    const char *name;
    const char *value;
};

/* A node of the metadata tree as the file has it: class, field, annotation, setting or region. */
struct element {
    const char *name;
    const struct attribute *attributes;
    const struct element *children;
    uint32_t attribute_count;
    uint32_t child_count;
};

struct field {
    const char *name;
    const char *label;       /* or NULL */
    const char *description; /* or NULL */
    const struct type *type;
    const struct element *element;
    uint32_t index; /* among its type's fields */
    enum unit unit;
    int64_t unit_ns; /* for times and spans, the nanoseconds in one unit; 0 for ticks */
    bool pooled;
    bool array;
    bool is_unsigned;
    enum encoding encoding; /* of an array, that of its items */
};

struct type {
    uint64_t id;
    const char *name;            /* today's: JDK 9's com.oracle.jdk.X is jdk.X */
    const char *declared_name;   /* as the file has it */
    const char *label;           /* or NULL */
    const char *description;     /* or NULL */
    const char *const *category; /* ends in NULL; never NULL itself */
    const struct element *element;
    const struct type *namesake; /* the next of this name: two class loaders may each declare one */
    enum jfr_kind kind;
    enum encoding encoding;
    enum shape shape;
    bool simple; /* stands for its only field */
    const struct field *fields;
    uint32_t field_count;
    uint32_t index;       /* in its schema's `types` */
    uint32_t event_index; /* an event type's place in recording_event_type, the same for one name */

    /* An event's usual fields, each NULL if it has none. `thread` is sampledThread, or else
     * eventThread. */
    const struct field *start_time, *duration, *thread, *stack;

    bool only_varints; /* it has fields, and each is one varint */
};

struct schema {
    const struct type *types; /* in the file's order */
    uint32_t type_count;
    uint32_t index; /* from 0, below recording_schema_count: a key for what users derive from it */
    const struct element *root;
    int64_t utc_offset_ms; /* of the recorded machine, daylight saving included */
    uint32_t most_fields;  /* of any one type */

    /* The reader's own. */
    const struct type *string_type;
    const struct type **by_id;
    uint32_t by_id_shift;
    GHashTable *by_name;
};

/* Each returns NULL if there is none. Look names up once for each chunk, not for each event. */
const struct type *schema_find(const struct schema *schema, const char *name);
/* Accepts a NULL type. */
const struct field *type_field(const struct type *type, const char *name);
const char *element_attribute(const struct element *element, const char *name);
/* The type that a field, annotation or setting element names. */
const struct type *element_class(const struct element *element, const struct schema *schema);
/* The annotation of the named type on a class or field element. */
const struct element *element_annotation(const struct element *element, const struct schema *schema,
                                         const char *type_name);

/* Where `id` is in by_id, or the empty place where it would be. */
static inline const struct type **schema_id_slot(const struct schema *schema, uint64_t id)
{
    uint64_t slot = id * 0x9e3779b97f4a7c15 >> schema->by_id_shift;
    while (schema->by_id[slot] && schema->by_id[slot]->id != id)
        slot = (slot + 1) & UINT64_MAX >> schema->by_id_shift;
    return &schema->by_id[slot];
}

static inline const struct type *schema_find_id(const struct schema *schema, uint64_t id)
{
    return *schema_id_slot(schema, id);
}

#endif
