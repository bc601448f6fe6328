/* The recording's types by id and by name, for reading a chunk back. */
#ifndef JOURNAL_FILE_TYPE_TABLE_H
#define JOURNAL_FILE_TYPE_TABLE_H

#include <jfr/type.h>

/* All zeros is an empty table. Ids are small, so they index an array. */
struct type_table {
    const struct jfr_type **by_id;
    size_t size;
};

/* Adds `type` and the types of its fields. Gives 0 or -ENOMEM. */
int type_table_add(struct type_table *table, const struct jfr_type *type);

/* These give NULL for a type that was not added. */
const struct jfr_type *type_table_named(const struct type_table *table, const char *name);

static inline const struct jfr_type *type_table_get(const struct type_table *table, uint64_t id)
{
    return id < table->size ? table->by_id[id] : NULL;
}

void type_table_free(struct type_table *table);

#endif
