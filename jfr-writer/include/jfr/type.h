/* Describes the types of a JFR file. Both the metadata and the encoding follow from these. */
#ifndef JFR_TYPE_H
#define JFR_TYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum jfr_kind {
    JFR_STRUCT, /* its fields in order; what a constant pool usually holds */
    JFR_EVENT,
    JFR_BOOLEAN,
    JFR_BYTE,
    JFR_CHAR,
    JFR_SHORT,
    JFR_INT,
    JFR_LONG,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_STRING,
    JFR_ANNOTATION, /* the type of a jfr_annotation */
    JFR_SETTING,    /* the type of a jfr_setting */
};

enum jfr_unit {
    JFR_NO_UNIT,
    JFR_TIMESTAMP_TICKS,
    JFR_TIMESTAMP_EPOCH_MS,
    JFR_TIMESPAN_TICKS,
    JFR_TIMESPAN_NS,
    JFR_TIMESPAN_MS,
    JFR_TIMESPAN_S,
    JFR_BYTES,
    JFR_PERCENTAGE, /* 1.0 is 100% */
    JFR_HERTZ,
    JFR_ADDRESS,
};

/* One value of an annotation, as text. An array's are named "value-0", "value-1" and so on. */
struct jfr_attribute {
    const char *name;
    const char *text;
};

/* Any annotation, for what `label`, `description`, `category` and `unit` cannot say. */
struct jfr_annotation {
    const struct jfr_type *type;
    const struct jfr_attribute *attributes;
    size_t attribute_count;
};

/* Something that could be configured about an event type, such as "threshold". */
struct jfr_setting {
    const char *name;
    const struct jfr_type *type;
    const char *default_value;
    const struct jfr_annotation *annotations;
    size_t annotation_count;
};

struct jfr_field {
    const char *name;
    const struct jfr_type *type;
    const char *label;
    const char *description;
    enum jfr_unit unit;
    bool pooled; /* holds a key into the constant pool of `type` */
    bool array;
    bool is_unsigned;
    const struct jfr_annotation *annotations;
    size_t annotation_count;
};

/* May be static or built at run time. It must outlive every writer that it is declared to. */
struct jfr_type {
    uint64_t id; /* from JFR_FIRST_TYPE_ID, and unique in a chunk */
    const char *name;
    enum jfr_kind kind;
    const char *label;
    const char *description;
    const char *const *category; /* the path in JMC's event tree, ending in NULL */
    bool simple;                 /* stands for its only field */
    const struct jfr_field *fields;
    size_t field_count;
    const struct jfr_annotation *annotations;
    size_t annotation_count;
    const struct jfr_setting *settings;
    size_t setting_count;
};

/* Sets `fields` and `field_count` in the initializer of a static type. */
#define JFR_FIELDS(...)                                \
    .fields = (const struct jfr_field[]){__VA_ARGS__}, \
    .field_count = sizeof((const struct jfr_field[]){__VA_ARGS__}) / sizeof(struct jfr_field)

/* Smaller ids belong to the format and to the types below. */
enum { JFR_FIRST_TYPE_ID = 32 };

extern const struct jfr_type jfr_boolean, jfr_byte, jfr_char, jfr_short, jfr_int, jfr_long,
    jfr_float, jfr_double, jfr_string;

/* The one of those that has this kind, or NULL. */
const struct jfr_type *jfr_primitive(enum jfr_kind kind);

/* Whether `name` is a dotted Java identifier. The JDK refuses a file with any other type name. */
bool jfr_is_type_name(const char *name);

#endif
