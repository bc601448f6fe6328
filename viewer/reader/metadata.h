/* Reads metadata records into schemas, once for each distinct one, and numbers the event types. */
#ifndef READER_METADATA_H
#define READER_METADATA_H

#include "reader/arena.h"
#include "reader/cursor.h"
#include "reader/schema.h"

struct catalog {
    struct arena arena;
    GPtrArray *schemas;
    GHashTable *by_digest;
    GPtrArray *event_types; /* the first declaration of each name */
    GHashTable *event_type_by_name;
};

void catalog_init(struct catalog *catalog);
void catalog_clear(struct catalog *catalog);

/* `body` is that of a metadata record, and may lack the part after the last class. On failure
 * `*problem` completes "the metadata ...". */
const struct schema *catalog_read(struct catalog *catalog, struct cursor body,
                                  const char **problem);

/* Makes types of the class elements. NULL if a field's class is not among them. */
struct schema *schema_build(struct arena *arena, const struct element *root,
                            const struct element *classes);

#endif
