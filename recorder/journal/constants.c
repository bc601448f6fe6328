/* Gives keys to pool entries, and sends each to the writer once. */
#include "hash.h"
#include "journal/lane.h"

#include <string.h>

static bool send(struct lane *lane, const struct backlog_entry *entry, const uint8_t *fields)
{
    enum { BYTES_FOR_A_WAKE = 512 << 10 };
    struct generation *generation = lane->generation;
    uint64_t before = generation->backlog_used;
    bool sent = generation_add_constant(generation, entry, fields);
    if (!sent)
        losses.bytes += entry->size;
    if (before / BYTES_FOR_A_WAKE != generation->backlog_used / BYTES_FOR_A_WAKE ||
        generation_is_crowded(generation))
        journal_flush_soon();
    return sent;
}

static uint64_t add(struct lane *lane, const struct jfr_type *type, const uint8_t *fields,
                    size_t size)
{
    struct backlog_entry entry = {.type = type, .key = generation_new_key(type), .size = size};
    return send(lane, &entry, fields) ? entry.key : 0;
}

uint64_t lane_intern(struct lane *lane, const struct jfr_type *type, const uint8_t *fields,
                     size_t size)
{
    uint64_t hash = hash_bytes(fields, size, (uintptr_t)type);
    uint64_t key = journal_recall(lane, hash);
    /* Sent before it can be found, so that no event reaches the file ahead of it. */
    return key ? key : journal_remember(lane, hash, add(lane, type, fields, size));
}

/* The size of the entry in lane->encoded, or 0 if it is too large. */
static size_t encode(struct lane *lane, const struct jfr_type *type, const struct jfr_value *values)
{
    uint8_t *end =
        jfr_encode_fields(lane->encoded, lane->encoded + sizeof lane->encoded, type, values);
    return end ? end - lane->encoded : 0;
}

uint64_t journal_constant(struct lane *lane, const struct jfr_type *type,
                          const struct jfr_value *values)
{
    size_t size = encode(lane, type, values);
    return size ? lane_intern(lane, type, lane->encoded, size) : 0;
}

uint64_t journal_new_constant(struct lane *lane, const struct jfr_type *type,
                              const struct jfr_value *values)
{
    size_t size = encode(lane, type, values);
    return size ? add(lane, type, lane->encoded, size) : 0;
}

struct jfr_value journal_text(const char *text)
{
    return (struct jfr_value){.length = text ? strlen(text) : 0, .text = text};
}

uint64_t journal_name(struct lane *lane, const struct jfr_type *type, const char *text)
{
    struct jfr_value value = journal_text(text);
    return text ? journal_constant(lane, type, &value) : 0;
}

uint64_t journal_defer(struct lane *lane, const struct jfr_type *type, journal_definer *define,
                       uint64_t argument)
{
    /* Its definition will need room too. */
    if (lane->generation->backlog_used > lane->generation->backlog_limit / 4 * 3)
        return 0;
    struct backlog_entry entry = {
        .type = type, .define = define, .key = generation_new_key(type), .size = sizeof argument};
    return send(lane, &entry, (const uint8_t *)&argument) ? entry.key : 0;
}

void journal_define(struct lane *lane, const struct jfr_type *type, uint64_t key,
                    const struct jfr_value *values)
{
    struct backlog_entry entry = {.type = type, .key = key, .size = encode(lane, type, values)};
    if (entry.size)
        send(lane, &entry, lane->encoded);
}

void journal_prefetch(struct lane *lane, uint64_t hash)
{
    generation_prefetch_bucket(lane->generation, hash);
}

uint64_t journal_recall(struct lane *lane, uint64_t hash)
{
    const struct dictionary_entry *entry = generation_find(lane->generation, hash);
    return entry ? entry->value : 0;
}

uint64_t journal_remember(struct lane *lane, uint64_t hash, uint64_t value)
{
    return value ? generation_put(lane->generation, hash, value, NULL, 0) : 0;
}
