/* The one selection that every command and screen shares: a time range, a thread and a text. */
#ifndef ANALYSIS_SELECTION_H
#define ANALYSIS_SELECTION_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct event;
struct model;

/* Times are nanoseconds since the start of the process. The strings are borrowed. */
struct selection {
    int64_t from_ns;    /* inclusive */
    int64_t to_ns;      /* exclusive */
    const char *thread; /* a whole name, with * and ? as wildcards; NULL for every thread */
    const char *grep;   /* sought, in any case, in an event's text and stack; NULL for any */
};

#define SELECTION_ALL ((struct selection){.from_ns = INT64_MIN, .to_ns = INT64_MAX})

/* --from, --to, --thread and --grep as typed; NULL where absent. */
struct selection_flags {
    char *from, *to, *thread, *grep;
};

/* A time is `1.5s` from the start of the process, `-30s` from the end of the recording, a clock
 * time (`14:03:20.5`) or an ISO 8601 date and time. An error is one of usage. */
bool selection_parse(const struct model *model, const struct selection_flags *flags,
                     struct selection *out, GError **error);

bool selection_is_all(const struct selection *selection);
bool selection_has_range(const struct selection *selection);
bool selection_has_thread(const struct selection *selection, const char *name);
bool selection_has_text(const struct selection *selection, const char *text);

/* Whether something that starts at `time_ns` and lasts `duration_ns` touches the range. */
static inline bool selection_overlaps(const struct selection *selection, int64_t time_ns,
                                      int64_t duration_ns)
{
    return time_ns < selection->to_ns &&
           (time_ns >= selection->from_ns || time_ns + duration_ns > selection->from_ns);
}

/* As `1.20 s - 1.62 s, thread main, text "Order"`, or empty. The caller frees it. */
char *selection_describe(const struct selection *selection);

/* Tests raw events. It remembers its verdicts on stacks, so each thread needs its own. */
struct matcher;

struct matcher *matcher_new(const struct model *model, const struct selection *selection);
bool matcher_accepts(struct matcher *matcher, const struct event *event);
void matcher_free(struct matcher *matcher);

#endif
