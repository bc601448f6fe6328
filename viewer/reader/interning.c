#include "reader/interning.h"

#include "reader/arena.h"
#include "reader/symbols.h"

#include <xxhash.h>

/* Page n holds the ids from 2^n up, so that pages never move and readers need no lock. */
enum { PAGE_COUNT = 32 };

struct entry {
    const void *bytes;
    size_t size;
    uint32_t hash;
    uint32_t id;
};

struct symbol_table {
    GMutex lock;
    GHashTable *entries;
    struct arena arena;
    const void **pages[PAGE_COUNT];
};

struct symbols {
    struct symbol_table tables[TABLE_COUNT];
};

static guint hash_entry(const void *entry)
{
    return ((const struct entry *)entry)->hash;
}

static gboolean entries_equal(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

struct symbols *symbols_new(void)
{
    struct symbols *symbols = g_new0(struct symbols, 1);
    for (int i = 0; i < TABLE_COUNT; i++) {
        g_mutex_init(&symbols->tables[i].lock);
        symbols->tables[i].entries = g_hash_table_new(hash_entry, entries_equal);
    }
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    for (int i = 0; i < TABLE_COUNT; i++) {
        g_mutex_clear(&symbols->tables[i].lock);
        g_hash_table_unref(symbols->tables[i].entries);
        arena_clear(&symbols->tables[i].arena);
    }
    g_free(symbols);
}

static int page_of(uint32_t id)
{
    return 31 - __builtin_clz(id);
}

static const struct stack *describe_stack(struct arena *arena, const uint32_t *words, size_t size)
{
    struct stack *stack = arena_new(arena, struct stack, 1);
    uint32_t count = size / sizeof *words - 1;
    *stack = (struct stack){words, count, words[count]};
    return stack;
}

static struct entry *add_entry(struct symbol_table *table, struct entry sought, bool is_stack)
{
    struct entry *entry = arena_new(&table->arena, struct entry, 1);
    *entry = sought;
    entry->bytes = arena_copy(&table->arena, sought.bytes, sought.size);
    entry->id = g_hash_table_size(table->entries) + 1;
    g_hash_table_add(table->entries, entry);

    int page = page_of(entry->id);
    if (!table->pages[page])
        table->pages[page] = arena_new(&table->arena, const void *, entry->id);
    table->pages[page][entry->id - (1u << page)] =
        is_stack ? describe_stack(&table->arena, entry->bytes, entry->size) : entry->bytes;
    return entry;
}

uint32_t symbols_intern(struct symbols *symbols, enum table table, const void *bytes, size_t size)
{
    struct symbol_table *chosen = &symbols->tables[table];
    struct entry sought = {bytes, size, XXH3_64bits(bytes, size)};
    g_mutex_lock(&chosen->lock);
    const struct entry *entry = g_hash_table_lookup(chosen->entries, &sought);
    if (!entry)
        entry = add_entry(chosen, sought, table == TABLE_STACKS);
    g_mutex_unlock(&chosen->lock);
    return entry->id;
}

const void *symbols_get(const struct symbols *symbols, enum table table, uint32_t id)
{
    int page = page_of(id);
    return symbols->tables[table].pages[page][id - (1u << page)];
}
