#include "journal/file/type_table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int type_table_add(struct type_table *table, const struct jfr_type *type)
{
    if (type_table_get(table, type->id))
        return 0;
    if (type->id >= table->size) {
        size_t size = type->id + 128;
        const struct jfr_type **by_id = realloc(table->by_id, size * sizeof(void *));
        if (!by_id)
            return -ENOMEM;
        memset(by_id + table->size, 0, (size - table->size) * sizeof(void *));
        *table = (struct type_table){by_id, size};
    }
    table->by_id[type->id] = type;
    int err = 0;
    for (size_t i = 0; i < type->field_count && !err; i++)
        err = type_table_add(table, type->fields[i].type);
    return err;
}

const struct jfr_type *type_table_named(const struct type_table *table, const char *name)
{
    for (size_t id = 0; id < table->size; id++)
        if (table->by_id[id] && strcmp(table->by_id[id]->name, name) == 0)
            return table->by_id[id];
    return NULL;
}

void type_table_free(struct type_table *table)
{
    free(table->by_id);
}
