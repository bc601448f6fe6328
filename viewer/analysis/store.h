/* Facts in memory, in blocks that know their range of time, so that a query for a short range
 * skips most of them without anything having been sorted. */
#ifndef ANALYSIS_STORE_H
#define ANALYSIS_STORE_H

#include "analysis/fact.h"

enum { BLOCK_BYTES = 16384, BRIEF_FACT_BYTES = offsetof(struct fact, span_ns) };

/* Facts of one kind, either all brief (without their second half) or all whole. */
struct block {
    int64_t first_ns, last_ns; /* the earliest start and the latest end */
    uint32_t count;
    uint8_t kind;
    bool brief;
    struct fact facts[];
};

struct block *block_new(enum fact_kind kind, bool brief);
bool fact_is_brief(const struct fact *fact);
/* Returns whether the block is now full. */
bool block_add(struct block *block, const struct fact *fact);

/* The facts that match one text, or all facts. */
struct shelf {
    char *grep;
    GPtrArray *blocks[FACT_KIND_COUNT];
    uint32_t complete;  /* kinds of which it has every fact */
    uint32_t too_large; /* kinds that did not fit */
};

struct store {
    struct shelf plain, filtered;
    size_t room;      /* in blocks */
    uint32_t counted; /* kinds for which `present` is known */
    uint32_t present; /* kinds of which the recording has any */
};

struct store *store_new(void);
void store_free(struct store *store);

/* Lifts the bound on memory. */
void store_keep_all(struct store *store);

/* There is one filtered shelf, so asking for another text empties it. */
struct shelf *store_shelf(struct store *store, const char *grep);

/* Takes the block. If there is no room, its kind is given up for good. */
void store_put(struct store *store, struct shelf *shelf, struct block *block);
void store_drop(struct store *store, struct shelf *shelf, uint32_t kinds);

#endif
