/* A recording as the analyses see it, and the query that each of them takes. */
#ifndef ANALYSIS_MODEL_H
#define ANALYSIS_MODEL_H

#include "analysis/selection.h"

struct fact;
struct progress;
struct recording;

/* Used by one thread at a time. Results own their text, and so can be read by another. */
struct model;

/* All analyses give times in nanoseconds since `origin_ns`. */
struct about {
    int64_t origin_ns;        /* since the epoch: the start of the process, else of the recording */
    bool origin_is_process;   /* the recording tells when the process started */
    int64_t begin_ns, end_ns; /* what the recording covers */
    bool ours;                /* written by our agent */
    const char *jvm;          /* "OpenJDK 17.0.15", or NULL */
    const char *main_class;   /* the real one, above any launcher; else the jar; or NULL */
    const char *main_thread;  /* its name */
    const char *app_prefix;   /* what the user's class names start with; NULL if unknown */
    uint64_t event_count;     /* known after model_keep_all() */
};

/* Peeks at the earliest chunk. `recording` must outlive the model. `app_prefix` is --app, a
 * comma-separated list, or NULL. */
struct model *model_new(struct recording *recording, const char *app_prefix);
void model_free(struct model *model);

const struct about *model_about(const struct model *model);
struct recording *model_recording(const struct model *model);

/* Reads, in one pass, what the screens need, and keeps it all in memory. Without this a model
 * keeps a bounded amount and reads the file again for the rest. False if cancelled. */
bool model_keep_all(struct model *model, struct progress *progress);

/* Call it after recording_refresh() took something in. Focuses stay valid; event lists must have
 * been freed before. */
void model_refresh(struct model *model);

/* What a fact is grouped by. */
struct key {
    uint64_t major, minor;
};

typedef struct key key_function(struct model *model, const struct fact *fact);

/* Narrows a query to the events behind one row, finding or event type. A plain value, good for
 * as long as the model. All zero means no narrowing. */
struct focus {
    uint32_t kinds;         /* a set of enum fact_kind */
    const char *event_type; /* instead of kinds: the raw events of this type */
    key_function *key_of;   /* if set, only the facts for which it gives `key` */
    struct key key;
    GHashTable *stacks; /* if set, only the facts with one of these stacks */
    bool needs_messages;
};

/* Every event of the named type. */
struct focus focus_on_type(struct model *model, const char *event_type);
bool focus_equal(const struct focus *a, const struct focus *b);

static inline bool focus_is_set(const struct focus *focus)
{
    return focus->kinds != 0 || focus->event_type != NULL;
}

/* A cancelled query still returns a result, which is partial and only good for freeing. */
struct query {
    struct model *model;
    struct selection selection;
    struct focus focus;
    struct progress *progress; /* may be NULL */
};

#endif
