/* The lanes and their buffers, as the rest of the journal sees them. Threads borrow a lane for one
 * event, so memory follows how many record at once and not how many exist; and a signal handler
 * never meets its own thread half way through an event, because it borrows another. */
#ifndef JOURNAL_LANE_H
#define JOURNAL_LANE_H

#include "hotspot/walker.h"
#include "journal/generation.h"
#include "journal/worker.h"

enum { LANES = 1024, SEGMENTS = 1024, SEGMENT_BYTES = 32 << 10, TEXT_BYTES = 1 << 16 };
enum { QUEUED_FRAMES = 32 };

enum segment_state { SEGMENT_FREE, SEGMENT_OPEN, SEGMENT_FULL };

/* Events that one lane wrote during one generation. */
struct segment {
    _Alignas(64) _Atomic enum segment_state state;
    _Atomic uint32_t generation; /* 0 until the lane has set it up */
    _Atomic uint32_t used;       /* released after each event */
    uint32_t written;            /* the writer's */
    uint8_t *bytes;
};

struct lane {
    struct lane_claim *claim;
    struct generation *generation;
    struct segment *segment;
    uint32_t segment_generation;

    struct call_sites sites;
    struct machine_frame queue[QUEUED_FRAMES];
    uint8_t encoded[TEXT_BYTES + 64];
    char text[TEXT_BYTES];
    uint8_t stack[STACK_BYTES];
};

extern struct losses {
    _Atomic uint64_t events, bytes;
    _Atomic uint64_t exceptions; /* counted, but not by site */
} losses;

/* The key of a pool entry that is encoded already. */
uint64_t lane_intern(struct lane *lane, const struct jfr_type *type, const uint8_t *fields,
                     size_t size);

/* The rest is for the writer. */

extern struct worker writer_thread;

/* Lets the lanes hold about `most_bytes` of events. */
bool lanes_open(size_t most_bytes);
void lanes_close(void);

/* Makes new entries use `next`, which may be NULL. */
void lanes_switch(struct generation *next);

/* Whether no lane is still held in a generation before the current one. */
bool lanes_have_switched(void);

/* Passes on a generation's new events, and frees the segments that are finished with. `ended` says
 * that no lane will add to it. */
typedef void lanes_sink(const uint8_t *events, size_t size);
void lanes_drain(const struct generation *generation, bool ended, lanes_sink *sink);

#endif
