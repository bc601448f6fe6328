#include "reader/chunk.h"

#include "reader/damage.h"
#include "reader/decoding.h"
#include "reader/input/mapping.h"

#include <inttypes.h>

enum { NS_PER_SECOND = 1000000000 };

struct chunk *chunk_open(struct recording *recording, size_t index)
{
    static const atomic_bool never;
    static const uint8_t nothing[JFR_HEADER_BYTES];
    const struct stored_chunk *stored = recording->chunks->pdata[index];
    const struct schema *schema = stored->info.schema;
    size_t size = sizeof nothing;
    const uint8_t *start = stored->bytes ? g_bytes_get_data(stored->bytes, &size) : nothing;
    struct chunk *chunk = g_new(struct chunk, 1);
    *chunk = (struct chunk){
        .recording = recording,
        .stored = stored,
        .schema = schema,
        .index = index,
        .start = start,
        .end = start + size,
        .next = start + JFR_HEADER_BYTES,
        .cancelled = &never,
        .ticks_per_ns = (double)stored->info.clock.ticks_per_second / NS_PER_SECOND,
        .wanted = g_new0(bool, schema->type_count + 1),
        .slots = g_new(uint64_t, schema->most_fields),
        .scratch = g_string_new(NULL),
    };
    return chunk;
}

void chunk_close(struct chunk *chunk)
{
    if (!chunk)
        return;
    if (chunk->stored->bytes)
        mapping_release(chunk->stored->bytes);
    pools_free(chunk);
    g_free(chunk->wanted);
    g_free(chunk->slots);
    g_free(chunk->frames);
    g_string_free(chunk->scratch, true);
    g_free(chunk);
}

struct recording *chunk_recording(const struct chunk *chunk)
{
    return chunk->recording;
}

size_t chunk_index(const struct chunk *chunk)
{
    return chunk->index;
}

const struct chunk_info *chunk_info(const struct chunk *chunk)
{
    return &chunk->stored->info;
}

const struct schema *chunk_schema(const struct chunk *chunk)
{
    return chunk->schema;
}

void chunk_want(struct chunk *chunk, const struct type *type)
{
    if (type && type->kind == JFR_EVENT)
        chunk->wanted[type->index] = true;
}

void chunk_want_all(struct chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->schema->type_count; i++)
        chunk_want(chunk, &chunk->schema->types[i]);
}

void chunk_rewind(struct chunk *chunk)
{
    chunk->next = chunk->start + JFR_HEADER_BYTES;
    memset(chunk->wanted, false, chunk->schema->type_count);
}

bool chunk_skip_seen(struct chunk *chunk)
{
    size_t size = chunk->end - chunk->start;
    chunk->next = MAX(chunk->next, chunk->start + MIN(chunk->stored->seen_bytes, size));
    const struct stored_chunk *stored = chunk->stored;
    return stored->seen_bytes == 0 || stored->seen_bytes < stored->outline.events_end;
}

int64_t chunk_span_ns(const struct chunk *chunk, int64_t ticks)
{
    if (chunk->stored->info.clock.ticks_per_second == NS_PER_SECOND)
        return ticks;
    double span_ns = ticks / chunk->ticks_per_ns;
    return CLAMP(span_ns, -LATEST_NS, LATEST_NS);
}

int64_t chunk_time_ns(const struct chunk *chunk, int64_t ticks)
{
    const struct clock *clock = &chunk->stored->info.clock;
    return (uint64_t)clock->start_ns + chunk_span_ns(chunk, (uint64_t)ticks - clock->start_ticks);
}

/* Where to go on after a record that cannot be passed: at the next checkpoint, the only record
 * whose place is known without those before it. */
G_GNUC_NO_INLINE static const uint8_t *recover(struct chunk *chunk, const uint8_t *at)
{
    struct record record;
    bool cut = record_read(at, chunk->end, &record) == RECORD_CUT;
    if (cut && (chunk->stored->cut || record_is_pad(&record)))
        return chunk->end;

    const GArray *checkpoints = pools_checkpoints(chunk);
    const uint32_t *offsets = (const uint32_t *)(void *)checkpoints->data;
    guint low = 0;
    for (guint high = checkpoints->len; low < high;) {
        guint middle = (low + high) / 2;
        if (chunk->start + offsets[middle] > at)
            high = middle;
        else
            low = middle + 1;
    }
    const uint8_t *next = low < checkpoints->len ? chunk->start + offsets[low] : chunk->end;
    damage_note_chunk(chunk->recording, chunk->stored, at - chunk->start,
                      "an event of size %" PRIu64 " %s, so %td bytes are skipped",
                      record.size_bytes, cut ? "runs past its chunk" : "is impossible", next - at);
    return next;
}

G_GNUC_NO_INLINE static void note_undeclared(struct chunk *chunk, const uint8_t *at, uint64_t id)
{
    if (!chunk->noted_type)
        damage_note_chunk(
            chunk->recording, chunk->stored, at - chunk->start,
            "events of a type that the chunk does not declare (id %" PRIu64 ") are skipped", id);
    chunk->noted_type = true;
}

/* Reads the record at `*at` and moves past it. Returns its type if it is an event. */
static inline __attribute__((always_inline)) const struct type *
pass_record(struct chunk *chunk, const uint8_t **at, struct record *record)
{
    const uint8_t *start = *at;
    if (G_UNLIKELY(record_read(start, chunk->end, record) != RECORD_WHOLE)) {
        *at = recover(chunk, start);
        return NULL;
    }
    *at += record->size_bytes;
    if (G_UNLIKELY(record->type_id <= JFR_CHECKPOINT_ID))
        return NULL;
    const struct type *type = schema_find_id(chunk->schema, record->type_id);
    if (G_LIKELY(type && type->kind == JFR_EVENT))
        return type;
    note_undeclared(chunk, start, record->type_id);
    return NULL;
}

static void set_times(struct event *event)
{
    const struct field *start = event->type->start_time, *duration = event->type->duration;
    int64_t start_ns = event->chunk->stored->info.start_ns, duration_ns = 0;
    if (start)
        start_ns = start->unit_ns ? event_time_ns(event, start)
                                  : chunk_time_ns(event->chunk, event->slots[start->index]);
    if (duration)
        duration_ns = duration->unit_ns
                          ? event_span_ns(event, duration)
                          : chunk_span_ns(event->chunk, event->slots[duration->index]);
    event->start_ns = CLAMP(start_ns, 0, LATEST_NS);
    event->duration_ns = CLAMP(duration_ns, 0, LATEST_NS / 4);
}

static bool decode(struct chunk *chunk, const struct type *type, const uint8_t *at,
                   const uint8_t *body, const uint8_t *end, struct event *event)
{
    /* The cursor runs to the end of the chunk, which keeps varints on their fast path. */
    struct cursor cursor = {body, chunk->end};
    uint64_t *slots = chunk->slots;
    for (uint32_t i = 0; i < type->field_count && cursor.at <= end; i++) {
        const struct field *field = &type->fields[i];
        if (field->encoding == ENCODING_VARINT && !field->array) {
            slots[i] = cursor_varint(&cursor);
            continue;
        }
        cursor.end = end;
        slots[i] = read_field_slot(&cursor, chunk->start, field);
        cursor.end = chunk->end;
        if (cursor.failed)
            break;
    }
    if (G_UNLIKELY(cursor.failed || cursor.at > end)) {
        if (!chunk->noted_event)
            damage_note_chunk(chunk->recording, chunk->stored, at - chunk->start,
                              "a %s event is malformed or nested over the limit of 32 levels; it "
                              "and any others like it in this chunk are skipped",
                              type->name);
        chunk->noted_event = true;
        return false;
    }
    event->chunk = chunk;
    event->type = type;
    event->ref = (uint64_t)chunk->index << 32 | (at - chunk->start);
    event->size_bytes = end - at;
    event->slots = slots;
    set_times(event);
    return true;
}

bool chunk_next(struct chunk *chunk, struct event *event)
{
    const uint8_t *next = chunk->next;
    bool found = false;
    while (!found && next < chunk->end &&
           !atomic_load_explicit(chunk->cancelled, memory_order_relaxed)) {
        const uint8_t *at = next;
        struct record record;
        const struct type *type = pass_record(chunk, &next, &record);
        found = type && chunk->wanted[type->index] &&
                decode(chunk, type, at, record.body.at, next, event);
    }
    chunk->next = next;
    return found;
}

bool chunk_event_at(struct chunk *chunk, event_ref ref, struct event *event)
{
    uint32_t offset = ref;
    if (offset < JFR_HEADER_BYTES || offset >= chunk->end - chunk->start)
        return false;
    const uint8_t *at = chunk->start + offset;
    struct record record;
    if (record_read(at, chunk->end, &record) != RECORD_WHOLE)
        return false;
    const struct type *type = schema_find_id(chunk->schema, record.type_id);
    return type && type->kind == JFR_EVENT &&
           decode(chunk, type, at, record.body.at, record.body.end, event);
}

void chunk_tally(struct chunk *chunk, struct tally *by_event_index)
{
    pools_checkpoints(chunk); /* so that a broken chain is reported */
    for (const uint8_t *at = chunk->start + JFR_HEADER_BYTES; at < chunk->end;) {
        struct record record;
        const struct type *type = pass_record(chunk, &at, &record);
        if (type) {
            by_event_index[type->event_index].count++;
            by_event_index[type->event_index].size_bytes += record.size_bytes;
        }
    }
}
