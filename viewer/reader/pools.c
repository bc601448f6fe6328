/* Indexes the constants in a chunk's checkpoints. Their values stay in the file. */
#include "reader/damage.h"
#include "reader/decoding.h"
#include "reader/limits.h"

#include <inttypes.h>

struct checkpoint {
    int64_t delta;
    struct cursor pools;
};

static bool read_checkpoint(const struct chunk *chunk, uint64_t offset,
                            struct checkpoint *checkpoint)
{
    struct record record;
    if (offset < JFR_HEADER_BYTES || offset >= (uint64_t)(chunk->end - chunk->start) ||
        record_read(chunk->start + offset, chunk->end, &record) == RECORD_INVALID ||
        record.type_id != JFR_CHECKPOINT_ID)
        return false;
    cursor_skip_varints(&record.body, 2); /* time and duration */
    checkpoint->delta = cursor_varint(&record.body);
    cursor_take(&record.body, 1); /* flags */
    checkpoint->pools = record.body;
    return !record.body.failed;
}

/* Returns 0, or the offset at which the chain breaks. It may run either way, but not both, so it
 * cannot loop. */
static uint64_t follow_chain(const struct chunk *chunk, GArray *offsets)
{
    uint64_t offset = chunk->stored->header.checkpoint_offset;
    struct checkpoint checkpoint = {0};
    for (int64_t before = 0; offset != 0; before = checkpoint.delta) {
        if (!read_checkpoint(chunk, offset, &checkpoint) ||
            (before && checkpoint.delta && (before < 0) != (checkpoint.delta < 0)))
            return offset;
        g_array_append_val(offsets, (uint32_t){offset});
        offset = checkpoint.delta ? offset + checkpoint.delta : 0;
    }
    return 0;
}

static int compare_offsets(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

const GArray *pools_checkpoints(struct chunk *chunk)
{
    if (chunk->checkpoints)
        return chunk->checkpoints;
    GArray *offsets = chunk->checkpoints = g_array_new(false, false, sizeof(uint32_t));
    uint64_t size = chunk->end - chunk->start;
    uint64_t broken = chunk->stored->bytes ? follow_chain(chunk, offsets) : 0;
    if (broken) {
        if (!chunk->stored->cut)
            damage_note_chunk(chunk->recording, chunk->stored, MIN(broken, size),
                              "the chain of constant pools breaks, so names may be missing");
        outline_read(chunk->start, size, offsets);
    }
    g_array_sort(offsets, compare_offsets);
    return offsets;
}

static struct constant *find_place(const struct pool *pool, uint64_t key)
{
    uint64_t place = (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> pool->shift;
    while (pool->places[place].offset && pool->places[place].key != key)
        place = (place + 1) & UINT64_MAX >> pool->shift;
    return &pool->places[place];
}

static size_t capacity(const struct pool *pool)
{
    return pool->places ? (size_t)1 << (64 - pool->shift) : 0;
}

static void reserve(struct pool *pool, size_t more)
{
    size_t needed = (pool->count + more) * 4 / 3 + 1;
    if (needed <= capacity(pool))
        return;
    struct pool larger = {.count = pool->count, .shift = 64 - g_bit_storage(needed)};
    larger.places = g_new0(struct constant, (size_t)1 << (64 - larger.shift));
    for (size_t i = 0; pool->places && i < capacity(pool); i++)
        if (pool->places[i].offset)
            *find_place(&larger, pool->places[i].key) = pool->places[i];
    g_free(pool->places);
    *pool = larger;
}

/* Of a key's definitions the first checkpoint's counts, as in the JDK. */
static void index_pool(struct chunk *chunk, struct cursor *cursor, const struct type *type,
                       uint64_t count, uint32_t checkpoint_offset)
{
    struct pool *pool = &chunk->pools[type->index];
    reserve(pool, MIN(count, cursor_left(cursor) / 2));
    for (; count > 0; count--) {
        uint64_t key = cursor_varint(cursor);
        uint32_t offset = cursor->at - chunk->start;
        skip_item(cursor, type, type->encoding, 0);
        if (cursor->failed)
            return;
        struct constant *place = find_place(pool, key);
        pool->count += !place->offset;
        if (!place->offset || place->offset > checkpoint_offset)
            *place = (struct constant){key, offset};
    }
}

/* Returns what is wrong with the checkpoint, or NULL. */
static const char *index_checkpoint(struct chunk *chunk, struct cursor *cursor, uint32_t offset,
                                    uint64_t *total)
{
    for (uint32_t pools = cursor_count(cursor); pools > 0 && !cursor->failed; pools--) {
        const struct type *type = schema_find_id(chunk->schema, cursor_varint(cursor));
        uint64_t count = cursor_varint(cursor);
        if (count == 0)
            continue;
        if (!type)
            return "has an undeclared type";
        if (MIN(count, cursor_left(cursor)) > LIMIT_CONSTANTS - *total)
            return "passes the limit of 8 million constants in a chunk";
        *total += MIN(count, cursor_left(cursor));
        index_pool(chunk, cursor, type, count, offset);
    }
    return cursor->failed ? "is cut short or malformed" : NULL;
}

static void index_pools(struct chunk *chunk)
{
    chunk->pools = g_new0(struct pool, chunk->schema->type_count + 1);
    const GArray *offsets = pools_checkpoints(chunk);
    const uint8_t *done = chunk->start;
    uint64_t total = 0;
    for (guint i = 0; i < offsets->len; i++) {
        uint32_t offset = g_array_index(offsets, uint32_t, i);
        struct checkpoint checkpoint;
        /* No byte is read twice, even if checkpoints overlap or were found twice. */
        if (chunk->start + offset < done || !read_checkpoint(chunk, offset, &checkpoint))
            continue;
        const char *problem = index_checkpoint(chunk, &checkpoint.pools, offset, &total);
        done = checkpoint.pools.at;
        if (problem && !(chunk->stored->cut && done == chunk->end))
            damage_note_chunk(chunk->recording, chunk->stored, offset,
                              "a constant pool %s, so names may be missing", problem);
    }
}

struct constant *pools_find(struct chunk *chunk, const struct type *type, uint64_t key)
{
    if (G_UNLIKELY(!chunk->pools))
        index_pools(chunk);
    const struct pool *pool = &chunk->pools[type->index];
    struct constant *place = pool->places ? find_place(pool, key) : NULL;
    return place && place->offset ? place : NULL;
}

void pools_free(struct chunk *chunk)
{
    for (uint32_t i = 0; chunk->pools && i < chunk->schema->type_count; i++)
        g_free(chunk->pools[i].places);
    g_free(chunk->pools);
    if (chunk->checkpoints)
        g_array_unref(chunk->checkpoints);
}
