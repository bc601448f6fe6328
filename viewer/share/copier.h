/* Copies events into one chunk of the output, with the constants that they use and no others.
 * Every value is decoded and encoded anew, so no byte of the input passes through unseen. */
#ifndef SHARE_COPIER_H
#define SHARE_COPIER_H

#include "share/layout.h"

#include <jfr/writer.h>

struct copier_options {
    struct chunk *chunk;
    const struct type_layout *types;
    struct redaction *redaction; /* or NULL */
    const struct clock *clock;   /* the output's, if the chunk's ticks must be converted; or NULL */
    struct jfr_writer *writer;
    /* Advanced for each constant, by the number of the input's chunks. From a start of its own for
     * each of those, no key is used twice: the JDK takes one that it has met to mean the same. */
    uint64_t *last_key;
};

struct copier;

struct copier *copier_new(const struct copier_options *options);
void copier_free(struct copier *copier);

/* `start_ns` may differ from the event's own. Failures stay in the writer. */
void copier_add(struct copier *copier, const struct event *event, int64_t start_ns);

int64_t clock_ticks_at(const struct clock *clock, int64_t time_ns);

#endif
