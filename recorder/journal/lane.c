#include "journal/lane.h"

#include "journal/pages.h"

#include <sched.h>

struct lane_claim {
    _Alignas(64) _Atomic bool taken;
    _Atomic uint32_t generation; /* of the holder, or of an earlier one */
    struct lane *lane;           /* mapped by its first holder, and kept */
};

struct losses losses;
struct worker writer_thread;

static struct generation *_Atomic current;
static struct lane_claim claims[LANES];
static _Atomic unsigned claims_touched;
static struct segment segments[SEGMENTS];
static uint8_t *segment_bytes;
static unsigned segment_count;
static _Atomic unsigned segments_touched;
static _Atomic int segments_free;

/* By processor: the lane that it used last is in its cache, whichever thread it runs now. */
enum { PROCESSORS = 256 };
static _Atomic unsigned last_claims[PROCESSORS];

static void raise_to(_Atomic unsigned *high, unsigned value)
{
    for (unsigned seen = *high; seen < value && !atomic_compare_exchange_weak(high, &seen, value);)
        ;
}

static bool try_claim(struct lane_claim *claim)
{
    return !atomic_load_explicit(&claim->taken, memory_order_relaxed) &&
           !atomic_exchange(&claim->taken, true);
}

static struct lane_claim *find_claim(void)
{
    _Atomic unsigned *last_claim = &last_claims[(unsigned)sched_getcpu() % PROCESSORS];
    struct lane_claim *last = &claims[atomic_load_explicit(last_claim, memory_order_relaxed)];
    if (try_claim(last))
        return last;
    for (unsigned i = 0; i < LANES; i++) {
        if (try_claim(&claims[i])) {
            raise_to(&claims_touched, i + 1);
            *last_claim = i;
            return &claims[i];
        }
    }
    return NULL;
}

struct lane *journal_enter(void)
{
    if (!atomic_load_explicit(&current, memory_order_relaxed))
        return NULL;
    struct lane_claim *claim = find_claim();
    if (!claim) {
        losses.events++;
        return NULL;
    }
    /* Read after claiming: either lanes_have_switched sees the claim, or this sees the switch. */
    struct generation *generation = current;
    if (generation && !claim->lane) {
        claim->lane = pages_map(sizeof *claim->lane);
        losses.events += !claim->lane;
    }
    struct lane *lane = claim->lane;
    if (!generation || !lane) {
        claim->taken = false;
        return NULL;
    }
    lane->claim = claim;
    lane->generation = generation;
    if (lane->segment_generation != generation->number) {
        lane->segment_generation = generation->number;
        lane->segment = NULL; /* the writer frees it with its generation */
        atomic_store_explicit(&claim->generation, generation->number, memory_order_release);
    }
    return lane;
}

void journal_leave(struct lane *lane)
{
    /* Pairs with the next try_claim, and with lanes_have_switched. */
    atomic_store_explicit(&lane->claim->taken, false, memory_order_release);
}

uint32_t journal_generation(const struct lane *lane)
{
    return lane->generation->number;
}

bool journal_lane_is_wanted(const struct lane *lane)
{
    return atomic_load_explicit(&current, memory_order_relaxed) != lane->generation;
}

void journal_flush_soon(void)
{
    worker_wake(&writer_thread);
}

static bool replace_segment(struct lane *lane)
{
    /* Waking the writer for each segment would cost more than what it does with one. */
    enum { SEGMENTS_FOR_A_WAKE = 8 };
    static _Atomic unsigned filled;
    if (lane->segment) {
        lane->segment->state = SEGMENT_FULL;
        lane->segment = NULL;
        if (++filled % SEGMENTS_FOR_A_WAKE == 0 || segments_free < SEGMENTS_FOR_A_WAKE)
            journal_flush_soon();
    }
    /* The lowest free one, so that the others' pages stay untouched. */
    for (unsigned i = 0; segments_free > 0 && i < segment_count; i++) {
        struct segment *segment = &segments[i];
        enum segment_state expected = SEGMENT_FREE;
        if (segment->state != SEGMENT_FREE ||
            !atomic_compare_exchange_strong(&segment->state, &expected, SEGMENT_OPEN))
            continue;
        segments_free--;
        raise_to(&segments_touched, i + 1);
        segment->bytes = segment_bytes + (size_t)i * SEGMENT_BYTES;
        segment->generation = lane->generation->number;
        lane->segment = segment;
        return true;
    }
    return false;
}

static inline bool append(struct segment *segment, const struct jfr_type *type,
                          const struct jfr_value *values)
{
    if (!segment)
        return false;
    uint32_t used = atomic_load_explicit(&segment->used, memory_order_relaxed);
    uint8_t *end =
        jfr_encode_event(segment->bytes + used, segment->bytes + SEGMENT_BYTES, type, values);
    if (end) /* pairs with lanes_drain */
        atomic_store_explicit(&segment->used, end - segment->bytes, memory_order_release);
    return end != NULL;
}

static inline bool try_write(struct lane *lane, const struct jfr_type *type,
                             const struct jfr_value *values)
{
    return append(lane->segment, type, values) ||
           (replace_segment(lane) && append(lane->segment, type, values));
}

void journal_write(struct lane *lane, const struct jfr_type *type, const struct jfr_value *values)
{
    if (try_write(lane, type, values))
        return;
    uint8_t *end = jfr_encode_event(lane->encoded, lane->encoded + TEXT_BYTES, type, values);
    losses.bytes += end ? end - lane->encoded : TEXT_BYTES;
    losses.events++;
}

void journal_record(const struct jfr_type *type, const struct jfr_value *values)
{
    struct lane *lane = journal_enter();
    if (lane) {
        journal_write(lane, type, values);
        journal_leave(lane);
    }
}

void journal_write_exception(struct lane *lane, const struct jfr_type *type,
                             const struct jfr_value *values, uint64_t class_key, uint64_t stack_key)
{
    if (!try_write(lane, type, values))
        journal_count_exceptions(lane, class_key, stack_key, 1);
}

void journal_count_exceptions(struct lane *lane, uint64_t class_key, uint64_t stack_key,
                              uint64_t count)
{
    if (!lane || !(generation_tally(lane->generation, class_key << 32 | stack_key, count) ||
                   generation_tally(lane->generation, class_key << 32, count)))
        losses.exceptions += count;
}

bool lanes_open(size_t most_bytes)
{
    if (!segment_bytes && !(segment_bytes = pages_map((size_t)SEGMENTS * SEGMENT_BYTES)))
        return false;
    segment_count = most_bytes / SEGMENT_BYTES < SEGMENTS ? most_bytes / SEGMENT_BYTES : SEGMENTS;
    segments_free = (int)segment_count;
    raise_to(&claims_touched, 1);
    losses.events = losses.bytes = losses.exceptions = 0;
    return true;
}

void lanes_close(void)
{
    pages_release(segment_bytes, (size_t)segments_touched * SEGMENT_BYTES);
}

void lanes_switch(struct generation *next)
{
    current = next;
}

bool lanes_have_switched(void)
{
    const struct generation *generation = current;
    for (unsigned i = 0, count = claims_touched; i < count; i++)
        if (claims[i].taken && (!generation || claims[i].generation != generation->number))
            return false;
    return true;
}

void lanes_drain(const struct generation *generation, bool ended, lanes_sink *sink)
{
    /* A burst's pages go back; the few that ordinary use needs stay. */
    enum { SEGMENTS_KEPT = 64 };
    for (unsigned i = 0, count = segments_touched; i < count; i++) {
        struct segment *segment = &segments[i];
        if (segment->generation != generation->number)
            continue;
        bool finished = ended || segment->state == SEGMENT_FULL;
        uint32_t used = segment->used;
        if (used > segment->written)
            sink(segment->bytes + segment->written, used - segment->written);
        segment->written = used;
        if (!finished)
            continue;
        if (i >= SEGMENTS_KEPT)
            pages_release(segment->bytes, SEGMENT_BYTES);
        segment->generation = 0;
        segment->used = 0;
        segment->written = 0;
        segment->state = SEGMENT_FREE;
        segments_free++;
    }
}
