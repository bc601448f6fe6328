/* All that is known by key during one chunk. When it fills, the writer starts another and a new
 * chunk with it, which bounds memory and gives each chunk the constants that it uses. Lock-free;
 * any thread that holds a lane may use it. */
#ifndef JOURNAL_GENERATION_H
#define JOURNAL_GENERATION_H

#include "journal/journal.h"

#include <stdatomic.h>

enum {
    DICTIONARY_BUCKETS = 1 << 17,
    DICTIONARY_BYTES = 12 << 20,
    BACKLOG_BYTES = 32 << 20,
    TALLY_SITES = 1 << 12,
    PEAKS = 8,
    STACK_BYTES = 2 << 20, /* the largest stack: some 300,000 frames */
};

struct dictionary_entry {
    uint64_t hash, value;
    uint32_t next; /* an offset in the dictionary's bytes; 0 ends the chain */
    uint32_t size;
    uint8_t bytes[];
};

/* A constant on its way to the file: either its fields, or how to make them. */
struct backlog_entry {
    struct backlog_entry *next;
    const struct jfr_type *type;
    journal_definer *define;
    uint32_t key, size;
    uint8_t fields[];
};

/* A thread's deepest stack, held until the next flush. A recursion is seen many times on its way
 * down, and writing it whole each time would take bytes in the square of its depth. */
struct peak {
    atomic_flag busy;  /* guards the rest */
    const void *owner; /* NULL when there is nothing to write */
    int64_t time;
    uint64_t thread_key;
    uint32_t depth, size;
    bool exact;
};

struct generation {
    uint32_t number;
    uint32_t backlog_limit;

    _Alignas(64) _Atomic uint64_t dictionary_used;
    _Atomic uint64_t backlog_used;
    struct backlog_entry *_Atomic backlog_newest;
    uint64_t backlog_taken, backlog_released; /* the writer's */

    _Atomic bool has_tallies;
    struct tally {
        _Atomic uint64_t keys, count; /* the class's key above the stack's */
    } tallies[TALLY_SITES];
    struct peak peaks[PEAKS];

    _Atomic uint32_t buckets[DICTIONARY_BUCKETS];
    _Alignas(8) uint8_t dictionary[DICTIONARY_BYTES];
    _Alignas(8) uint8_t backlog[BACKLOG_BYTES];
    uint8_t peak_stacks[PEAKS][STACK_BYTES];
};

struct generation *generation_new(size_t backlog_limit);
void generation_free(struct generation *generation);

/* Half of a store is used. The other half serves until the writer has started the next. */
bool generation_is_crowded(const struct generation *generation);

const struct dictionary_entry *generation_find(const struct generation *generation, uint64_t hash);

/* The two steps of generation_find's way through memory. */
static inline void generation_prefetch_bucket(const struct generation *generation, uint64_t hash)
{
    __builtin_prefetch(&generation->buckets[hash % DICTIONARY_BUCKETS]);
}

static inline void generation_prefetch_entry(const struct generation *generation, uint64_t hash)
{
    const _Atomic uint32_t *bucket = &generation->buckets[hash % DICTIONARY_BUCKETS];
    __builtin_prefetch(&generation->dictionary[atomic_load_explicit(bucket, memory_order_relaxed)]);
}

/* Gives the value that stands: of threads that put one hash at once, the first wins. */
uint64_t generation_put(struct generation *generation, uint64_t hash, uint64_t value,
                        const uint8_t *bytes, size_t size);

/* Keys of a type are never used twice in a process, and are small, since events repeat them. */
uint32_t generation_new_key(const struct jfr_type *type);

/* False if there is no room. */
bool generation_add_constant(struct generation *generation, const struct backlog_entry *entry,
                             const uint8_t *fields);

/* False if the site is one too many. */
bool generation_tally(struct generation *generation, uint64_t keys, uint64_t count);

/* False if all places are taken by other owners. */
bool generation_hold_peak(struct generation *generation, const struct peak *peak,
                          const uint8_t *stack);

/* For the writer: the constants added since the last call, and, when it is done with them all,
 * the return of their memory. */
struct backlog_entry *generation_take_constants(struct generation *generation);
void generation_release_constants(struct generation *generation);

#endif
