/* The values of events and constants, decoded when asked for. A value is valid while its chunk is
 * open. Wherever a field is passed it must belong to the event's own type, or be NULL, which reads
 * as null, 0 or empty. */
#ifndef READER_VALUE_H
#define READER_VALUE_H

#include "reader/chunk.h"

enum value_kind {
    VALUE_NULL, /* also a key that its chunk does not define */
    VALUE_BOOLEAN,
    VALUE_INTEGER, /* byte, char, short, int or long: see type->kind */
    VALUE_REAL,
    VALUE_STRING,
    VALUE_STRUCT,
    VALUE_ARRAY,
    VALUE_KEY, /* into the pool of `type`; only raw values have this kind */
};

struct value {
    enum value_kind kind;
    struct chunk *chunk;
    const struct field *field; /* gives the unit; NULL for a constant taken straight from a pool */
    const struct type *type;   /* of an array, that of its items */
    union {
        int64_t integer; /* cut to the declared width; without sign if the field is unsigned */
        double real;
        uint64_t key;
        const uint8_t *at; /* the reader's own */
    };
    struct constant *constant; /* the pool entry that it came from, as an identity; or NULL */
};

/* Valid UTF-8, which may hold NUL and is not terminated. `data` is NULL for a null string. */
struct text {
    const char *data;
    size_t length;
};

/* An event's fields */

/* With keys looked up and simple types replaced by their one field. */
struct value event_value(const struct event *event, const struct field *field);
/* As stored. */
struct value event_raw(const struct event *event, const struct field *field);

/* Short for the value_ function of that name on event_value, and faster. */
int64_t event_integer(const struct event *event, const struct field *field);
double event_real(const struct event *event, const struct field *field);
int64_t event_time_ns(const struct event *event, const struct field *field);
int64_t event_span_ns(const struct event *event, const struct field *field);
struct text event_text(const struct event *event, const struct field *field, GString *scratch);

/* Values. Each accepts any kind, and gives 0 or null for the wrong one. */

int64_t value_integer(const struct value *value);
double value_real(const struct value *value);
/* INT64_MIN stands for "not available" and INT64_MAX for "forever", as in the file. */
int64_t value_time_ns(const struct value *value);
int64_t value_span_ns(const struct value *value);
/* Points into the file where it can, and otherwise into `scratch`, which it overwrites. */
struct text value_text(const struct value *value, GString *scratch);
/* The same, but a lone surrogate stays (as three bytes) instead of becoming U+FFFD. */
struct text value_exact_text(const struct value *value, GString *scratch);
/* The key by which a resolved value was found; 0 if it was stored inline. */
uint64_t value_key(const struct value *value);
/* A struct's field by name, resolved. */
struct value value_member(const struct value *value, const char *name);
int64_t value_member_integer(const struct value *value, const char *name);

/* Looks a key up, and replaces a simple type by its field, until neither applies. */
struct value value_resolve(struct value value);

/* The fields of a struct or the items of an array. Constants can refer to each other in a circle,
 * so whoever recurses through resolved values bounds the depth. */
struct members {
    uint32_t count;
    uint32_t next;
    struct value parent;
    const uint8_t *at;
};

struct members value_members(const struct value *value);
bool members_next(struct members *members, struct value *member);
bool members_next_raw(struct members *members, struct value *member);

/* For an array of inline structs that are `only_varints`: the bits of each field of the next. */
void members_next_varints(struct members *members, uint64_t *fields);

/* Pools */

/* The raw constant that `key` names in the pool of `type`; VALUE_NULL if there is none. */
struct value chunk_constant(struct chunk *chunk, const struct type *type, uint64_t key);

#endif
