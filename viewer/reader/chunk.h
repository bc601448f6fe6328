/* Reads the events of one chunk. A chunk is used by one thread at a time; open it twice to have
 * two. Damage ends the chunk or skips the event, and is noted in the recording.
 *
 *     const struct type *type = schema_find(chunk_schema(chunk), "jdk.Deoptimization");
 *     const struct field *reason = type_field(type, "reason");
 *     chunk_want(chunk, type);
 *     for (struct event event; chunk_next(chunk, &event);)
 *         count(event_stack(&event), event_word(&event, reason));
 */
#ifndef READER_CHUNK_H
#define READER_CHUNK_H

#include "reader/recording.h"

struct chunk;

/* Finds an event again. References order as the events do in the input. */
typedef uint64_t event_ref;

/* Valid until the next event is read from its chunk. */
struct event {
    struct chunk *chunk;
    const struct type *type;
    event_ref ref;
    uint32_t size_bytes;
    int64_t start_ns;      /* the chunk's start, for a type without startTime */
    int64_t duration_ns;   /* 0 for a type without one */
    const uint64_t *slots; /* one for each field; read them through value.h */
};

static inline size_t event_ref_chunk(event_ref ref)
{
    return ref >> 32;
}

/* Cheap: constant pools are indexed when the first constant is asked for. */
struct chunk *chunk_open(struct recording *recording, size_t index);
/* Accepts NULL. */
void chunk_close(struct chunk *chunk);

struct recording *chunk_recording(const struct chunk *chunk);
size_t chunk_index(const struct chunk *chunk);
const struct chunk_info *chunk_info(const struct chunk *chunk);
const struct schema *chunk_schema(const struct chunk *chunk);

/* No type is wanted at first. The others cost a few nanoseconds an event. Accepts a NULL type. */
void chunk_want(struct chunk *chunk, const struct type *type);
void chunk_want_all(struct chunk *chunk);

/* The next wanted event in file order; false at the end, or when a scan is cancelled. */
bool chunk_next(struct chunk *chunk, struct event *event);

/* Back to the first event, with no type wanted. */
void chunk_rewind(struct chunk *chunk);

/* Moves past the events that were there before the last recording_refresh. Returns whether any
 * may be left. */
bool chunk_skip_seen(struct chunk *chunk);

/* Reads an event of this chunk again, without moving chunk_next's place. */
bool chunk_event_at(struct chunk *chunk, event_ref ref, struct event *event);

struct tally {
    uint64_t count;
    uint64_t size_bytes;
};

/* Adds every event to `by_event_index` (recording_event_type_count items), decoding none. */
void chunk_tally(struct chunk *chunk, struct tally *by_event_index);

int64_t chunk_time_ns(const struct chunk *chunk, int64_t ticks);
int64_t chunk_span_ns(const struct chunk *chunk, int64_t ticks);

#endif
