/* The input's types as jfr-writer declares them, and how to fill each from the input's values. */
#ifndef SHARE_LAYOUT_H
#define SHARE_LAYOUT_H

#include "share/redaction.h"

/* What an event's field needs, if it is less than a general copy. */
enum shortcut { SHORTCUT_NONE, SHORTCUT_INTEGER, SHORTCUT_TICKS, SHORTCUT_KEY };

struct field_layout {
    enum shortcut shortcut;
    uint32_t place;    /* among the written fields */
    struct rule *rule; /* NULL without a redaction, or without text */
    bool rule_varies;
};

struct type_layout {
    const struct jfr_type *written;
    struct field_layout *fields; /* in the input's order */
    bool is_wrapper;             /* its text follows the rule of the field that refers to it */
    bool dissolves;              /* outside a pool, its one field is written in its place */
    bool gains_start_time;       /* an event that had none; the JDK needs one */
    bool is_context;             /* an event that describes the whole recording */
    const struct field *type_id; /* a field that names an event type by its id, or NULL */
};

struct layouts;

/* `redaction` may be NULL. */
struct layouts *layouts_new(const struct recording *recording, struct redaction *redaction);
void layouts_free(struct layouts *layouts);

/* One for each of the schema's types, by index. */
const struct type_layout *layouts_of(const struct layouts *layouts, const struct schema *schema);

#endif
