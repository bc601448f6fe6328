/* The declared types, each with the constants that wait for the next checkpoint. */
#ifndef JFRW_CATALOG_H
#define JFRW_CATALOG_H

#include "buffer.h"

#include <jfr/type.h>

struct jfrw_declared {
    const struct jfr_type *type;
    struct jfrw_buffer constants; /* key, fields, key, fields... */
    size_t constant_count;
    bool is_readable; /* it is in metadata that has been flushed */
};

/* All zeros is an empty catalog. */
struct jfrw_catalog {
    struct jfrw_declared *types; /* by id */
    size_t count;
    size_t capacity;
};

/* NULL unless this very type is declared. Valid until the next declaration. */
struct jfrw_declared *jfrw_catalog_find(const struct jfrw_catalog *catalog,
                                        const struct jfr_type *type);

/* Adds `type` and all that it refers to; on failure, none of them. */
int jfrw_catalog_add(struct jfrw_catalog *catalog, const struct jfr_type *type);

/* Moves the waiting constants into a checkpoint event at the end of `out`. `delta` leads from
 * there to the previous checkpoint, or is 0. */
void jfrw_catalog_checkpoint(struct jfrw_catalog *catalog, int64_t ticks, int64_t delta,
                             struct jfrw_buffer *out);

void jfrw_catalog_mark_readable(struct jfrw_catalog *catalog);

void jfrw_catalog_forget_constants(struct jfrw_catalog *catalog);

/* Only after the constants are forgotten. */
void jfrw_catalog_forget_unreadable(struct jfrw_catalog *catalog);

void jfrw_catalog_free(struct jfrw_catalog *catalog);

#endif
