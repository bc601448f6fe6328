#include "journal/generation.h"

#include "hash.h"
#include "journal/pages.h"

#include <string.h>
#include <sys/mman.h>

enum { MOST_TYPE_IDS = 256 };

struct generation *generation_new(size_t backlog_limit)
{
    static uint32_t count;
    struct generation *generation = pages_map(sizeof *generation);
    if (!generation)
        return NULL;
    generation->number = ++count;
    generation->backlog_limit = backlog_limit < BACKLOG_BYTES ? backlog_limit : BACKLOG_BYTES;
    generation->dictionary_used = sizeof(uint64_t); /* offset 0 means none */
    pages_touch(generation->buckets, sizeof generation->buckets);
    return generation;
}

void generation_free(struct generation *generation)
{
    if (generation)
        munmap(generation, sizeof *generation);
}

bool generation_is_crowded(const struct generation *generation)
{
    return generation->dictionary_used > DICTIONARY_BYTES / 2 ||
           generation->backlog_used > generation->backlog_limit / 2;
}

static size_t aligned(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

static inline const struct dictionary_entry *find_in_chain(const struct generation *generation,
                                                           uint32_t offset, uint64_t hash)
{
    while (offset) {
        const struct dictionary_entry *entry = (const void *)&generation->dictionary[offset];
        if (entry->hash == hash)
            return entry;
        offset = entry->next;
    }
    return NULL;
}

const struct dictionary_entry *generation_find(const struct generation *generation, uint64_t hash)
{
    /* Pairs with the release in generation_put. */
    const _Atomic uint32_t *bucket = &generation->buckets[hash % DICTIONARY_BUCKETS];
    return find_in_chain(generation, atomic_load_explicit(bucket, memory_order_acquire), hash);
}

uint64_t generation_put(struct generation *generation, uint64_t hash, uint64_t value,
                        const uint8_t *bytes, size_t size)
{
    size_t needed = aligned(sizeof(struct dictionary_entry) + size);
    uint64_t offset = atomic_fetch_add(&generation->dictionary_used, needed);
    if (offset + needed > DICTIONARY_BYTES)
        return value;
    struct dictionary_entry *entry = (void *)&generation->dictionary[offset];
    _Atomic uint32_t *bucket = &generation->buckets[hash % DICTIONARY_BUCKETS];
    *entry = (struct dictionary_entry){hash, value, *bucket, size};
    if (size)
        memcpy(entry->bytes, bytes, size);
    do {
        const struct dictionary_entry *earlier = find_in_chain(generation, entry->next, hash);
        if (earlier)
            return earlier->value;
    } while (!atomic_compare_exchange_weak(bucket, &entry->next, offset));
    return value;
}

uint32_t generation_new_key(const struct jfr_type *type)
{
    static _Atomic uint32_t last_keys[MOST_TYPE_IDS];
    _Atomic uint32_t *last = &last_keys[type->id % MOST_TYPE_IDS];
    uint32_t key = ++*last;
    return key ? key : ++*last;
}

static size_t backlog_bytes(const struct backlog_entry *entry)
{
    return aligned(sizeof *entry + entry->size);
}

bool generation_add_constant(struct generation *generation, const struct backlog_entry *entry,
                             const uint8_t *fields)
{
    uint64_t offset = atomic_fetch_add(&generation->backlog_used, backlog_bytes(entry));
    if (offset + backlog_bytes(entry) > generation->backlog_limit)
        return false;
    struct backlog_entry *copy = (void *)&generation->backlog[offset];
    *copy = *entry;
    memcpy(copy->fields, fields, entry->size);
    copy->next = generation->backlog_newest;
    /* Pairs with the exchange in generation_take_constants. */
    while (!atomic_compare_exchange_weak(&generation->backlog_newest, &copy->next, copy))
        ;
    return true;
}

struct backlog_entry *generation_take_constants(struct generation *generation)
{
    struct backlog_entry *oldest = NULL;
    for (struct backlog_entry *entry = atomic_exchange(&generation->backlog_newest, NULL), *older;
         entry; entry = older) {
        older = entry->next;
        entry->next = oldest;
        oldest = entry;
        generation->backlog_taken += backlog_bytes(entry);
    }
    return oldest;
}

void generation_release_constants(struct generation *generation)
{
    enum { WORTH_A_CALL = 512 << 10 };
    uint64_t taken = generation->backlog_taken, released = generation->backlog_released;
    /* Unless the two agree, a thread is still filling an entry somewhere below. */
    if (taken == generation->backlog_used && taken - released >= WORTH_A_CALL) {
        pages_release(generation->backlog + released, taken - released);
        generation->backlog_released = taken;
    }
}

bool generation_tally(struct generation *generation, uint64_t keys, uint64_t count)
{
    enum { MOST_PROBES = 16 };
    for (uint64_t first = hash_word(0, keys), i = 0; keys && i < MOST_PROBES; i++) {
        struct tally *tally = &generation->tallies[(first + i) % TALLY_SITES];
        uint64_t found = tally->keys;
        if (!found && atomic_compare_exchange_strong(&tally->keys, &found, keys))
            found = keys;
        if (found == keys) {
            tally->count += count;
            if (!generation->has_tallies)
                generation->has_tallies = true;
            return true;
        }
    }
    return false;
}

bool generation_hold_peak(struct generation *generation, const struct peak *peak,
                          const uint8_t *stack)
{
    for (int i = 0; i < PEAKS; i++) {
        struct peak *place = &generation->peaks[i];
        if (atomic_flag_test_and_set(&place->busy))
            continue;
        bool usable =
            !place->owner || (place->owner == peak->owner && place->depth <= peak->depth &&
                              place->thread_key == peak->thread_key);
        if (usable) {
            place->owner = peak->owner;
            place->time = peak->time;
            place->thread_key = peak->thread_key;
            place->depth = peak->depth;
            place->size = peak->size;
            place->exact = peak->exact;
            memcpy(generation->peak_stacks[i], stack, peak->size);
        }
        atomic_flag_clear(&place->busy);
        if (usable)
            return true;
    }
    return false;
}
