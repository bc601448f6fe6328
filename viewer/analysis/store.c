#include "analysis/store.h"

#include <string.h>

/* Enough for all of most recordings, and well within a command's 100 MB. */
enum { COMMAND_ROOM_BYTES = 24 << 20 };

struct block *block_new(enum fact_kind kind, bool brief)
{
    struct block *block = g_malloc(sizeof *block + BLOCK_BYTES);
    *block = (struct block){INT64_MAX, INT64_MIN, .kind = kind, .brief = brief};
    return block;
}

bool fact_is_brief(const struct fact *fact)
{
    return !fact->span_ns && fact->amount == 1 && !fact->id && !fact->line && !fact->word &&
           !fact->detail;
}

bool block_add(struct block *block, const struct fact *fact)
{
    block->first_ns = MIN(block->first_ns, fact->time_ns);
    block->last_ns = MAX(block->last_ns, fact->time_ns + fact->span_ns);
    if (block->brief) {
        memcpy((char *)block->facts + (size_t)block->count * BRIEF_FACT_BYTES, fact,
               BRIEF_FACT_BYTES);
        return ++block->count == BLOCK_BYTES / BRIEF_FACT_BYTES;
    }
    block->facts[block->count] = *fact;
    return ++block->count == BLOCK_BYTES / sizeof *fact;
}

struct store *store_new(void)
{
    struct store *store = g_new0(struct store, 1);
    store->room = COMMAND_ROOM_BYTES / BLOCK_BYTES;
    for (int kind = 0; kind < FACT_KIND_COUNT; kind++) {
        store->plain.blocks[kind] = g_ptr_array_new_with_free_func(g_free);
        store->filtered.blocks[kind] = g_ptr_array_new_with_free_func(g_free);
    }
    return store;
}

void store_free(struct store *store)
{
    for (int kind = 0; kind < FACT_KIND_COUNT; kind++) {
        g_ptr_array_unref(store->plain.blocks[kind]);
        g_ptr_array_unref(store->filtered.blocks[kind]);
    }
    g_free(store->filtered.grep);
    g_free(store);
}

void store_keep_all(struct store *store)
{
    store->room = SIZE_MAX / 2;
    store->plain.too_large = store->filtered.too_large = 0;
}

struct shelf *store_shelf(struct store *store, const char *grep)
{
    if (!grep)
        return &store->plain;
    struct shelf *shelf = &store->filtered;
    if (g_strcmp0(shelf->grep, grep) != 0) {
        store_drop(store, shelf, FACTS_ALL);
        shelf->too_large = 0;
        g_free(shelf->grep);
        shelf->grep = g_strdup(grep);
    }
    return shelf;
}

void store_put(struct store *store, struct shelf *shelf, struct block *block)
{
    uint32_t kind = KIND(block->kind);
    /* The kinds that are few are needed again and again, so they always find room. */
    if (!store->room && !(kind & FACTS_CONTEXT)) {
        store_drop(store, shelf, kind);
        shelf->too_large |= kind;
    }
    if (shelf->too_large & kind) {
        g_free(block);
        return;
    }
    store->room -= store->room > 0;
    g_ptr_array_add(shelf->blocks[block->kind], block);
}

void store_drop(struct store *store, struct shelf *shelf, uint32_t kinds)
{
    for (int kind = 0; kind < FACT_KIND_COUNT; kind++) {
        if (!(kinds & KIND(kind)))
            continue;
        store->room += shelf->blocks[kind]->len;
        g_ptr_array_set_size(shelf->blocks[kind], 0);
    }
    shelf->complete &= ~kinds;
}
