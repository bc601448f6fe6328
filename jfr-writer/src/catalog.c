#include "catalog.h"

#include <jfr/format.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static size_t position_of(const struct jfrw_catalog *catalog, uint64_t id)
{
    /* Ids mostly count up without a gap, so that their distance from the last gives the place. */
    size_t last = catalog->count - 1;
    uint64_t distance = catalog->count ? catalog->types[last].type->id - id : UINT64_MAX;
    if (distance < catalog->count && catalog->types[last - distance].type->id == id)
        return last - distance;

    size_t low = 0;
    for (size_t high = catalog->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (catalog->types[middle].type->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct jfrw_declared *jfrw_catalog_find(const struct jfrw_catalog *catalog,
                                        const struct jfr_type *type)
{
    size_t at = position_of(catalog, type->id);
    return at < catalog->count && catalog->types[at].type == type ? &catalog->types[at] : NULL;
}

/* Declares one type, and lists it in `added` so that what it refers to is visited later. A list
 * rather than recursion, because types copied from another file may form long chains. */
static int add_one(struct jfrw_catalog *catalog, const struct jfr_type *type,
                   struct jfrw_buffer *added)
{
    if (!type)
        return -EINVAL;
    size_t at = position_of(catalog, type->id);
    if (at < catalog->count && catalog->types[at].type->id == type->id)
        return catalog->types[at].type == type ? 0 : -EEXIST;
    if (!type->name || !jfr_is_type_name(type->name) ||
        (type->id < JFR_FIRST_TYPE_ID && type != jfr_primitive(type->kind)))
        return -EINVAL;

    if (catalog->count == catalog->capacity) {
        size_t capacity = 2 * catalog->capacity + 64;
        struct jfrw_declared *types = realloc(catalog->types, capacity * sizeof *types);
        if (!types)
            return -ENOMEM;
        catalog->types = types;
        catalog->capacity = capacity;
    }
    jfrw_buffer_append(added, (const void *)&type, sizeof(void *));
    if (added->failed)
        return -ENOMEM;
    struct jfrw_declared *slot = &catalog->types[at];
    memmove(slot + 1, slot, (catalog->count++ - at) * sizeof *slot);
    *slot = (struct jfrw_declared){type};
    return 0;
}

static int add_with_annotations(struct jfrw_catalog *catalog, const struct jfr_type *type,
                                const struct jfr_annotation *annotations, size_t count,
                                struct jfrw_buffer *added)
{
    int err = add_one(catalog, type, added);
    for (size_t i = 0; i < count && !err; i++)
        err = add_one(catalog, annotations[i].type, added);
    return err;
}

static int add_references(struct jfrw_catalog *catalog, const struct jfr_type *type,
                          struct jfrw_buffer *added)
{
    int err = add_with_annotations(catalog, type, type->annotations, type->annotation_count, added);
    for (size_t i = 0; i < type->field_count && !err; i++) {
        const struct jfr_field *field = &type->fields[i];
        err = field->name ? add_with_annotations(catalog, field->type, field->annotations,
                                                 field->annotation_count, added)
                          : -EINVAL;
    }
    for (size_t i = 0; i < type->setting_count && !err; i++) {
        const struct jfr_setting *setting = &type->settings[i];
        err = add_with_annotations(catalog, setting->type, setting->annotations,
                                   setting->annotation_count, added);
    }
    return err;
}

static const struct jfr_type *listed(const struct jfrw_buffer *added, size_t index)
{
    return ((const struct jfr_type *const *)added->data)[index];
}

int jfrw_catalog_add(struct jfrw_catalog *catalog, const struct jfr_type *type)
{
    struct jfrw_buffer added = {0};
    int err = add_one(catalog, type, &added);
    for (size_t i = 0; i < added.size / sizeof(void *) && !err; i++)
        err = add_references(catalog, listed(&added, i), &added);

    for (size_t i = 0; i < added.size / sizeof(void *) && err; i++) {
        size_t at = position_of(catalog, listed(&added, i)->id);
        struct jfrw_declared *slot = &catalog->types[at];
        memmove(slot, slot + 1, (--catalog->count - at) * sizeof *slot);
    }
    jfrw_buffer_free(&added);
    return err;
}

void jfrw_catalog_checkpoint(struct jfrw_catalog *catalog, int64_t ticks, int64_t delta,
                             struct jfrw_buffer *out)
{
    size_t pool_count = 0;
    size_t size = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct jfrw_declared *pool = &catalog->types[i];
        if (pool->constant_count) {
            pool_count++;
            size += jfrw_varint_bytes(pool->type->id) + jfrw_varint_bytes(pool->constant_count) +
                    pool->constants.size;
        }
    }

    const uint64_t head[] = {ticks, 0 /* duration */, delta, 0 /* flags */, pool_count};
    for (size_t i = 0; i < sizeof head / sizeof *head; i++)
        size += jfrw_varint_bytes(head[i]);
    jfrw_buffer_begin_event(out, JFR_CHECKPOINT_ID, size);
    for (size_t i = 0; i < sizeof head / sizeof *head; i++)
        jfrw_buffer_append_varint(out, head[i]);

    for (size_t i = 0; i < catalog->count; i++) {
        struct jfrw_declared *pool = &catalog->types[i];
        /* JDK 17 and later refuse a pool without entries. */
        if (pool->constant_count) {
            jfrw_buffer_append_varint(out, pool->type->id);
            jfrw_buffer_append_varint(out, pool->constant_count);
            jfrw_buffer_take(out, &pool->constants);
            pool->constant_count = 0;
        }
    }
}

void jfrw_catalog_mark_readable(struct jfrw_catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++)
        catalog->types[i].is_readable = true;
}

void jfrw_catalog_forget_unreadable(struct jfrw_catalog *catalog)
{
    size_t kept = 0;
    for (size_t i = 0; i < catalog->count; i++)
        if (catalog->types[i].is_readable)
            catalog->types[kept++] = catalog->types[i];
    catalog->count = kept;
}

void jfrw_catalog_forget_constants(struct jfrw_catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++) {
        jfrw_buffer_free(&catalog->types[i].constants);
        catalog->types[i].constant_count = 0;
    }
}

void jfrw_catalog_free(struct jfrw_catalog *catalog)
{
    jfrw_catalog_forget_constants(catalog);
    free(catalog->types);
    *catalog = (struct jfrw_catalog){0};
}
