/* What deserves attention in a recording, in plain words. */
#ifndef ANALYSIS_FINDINGS_H
#define ANALYSIS_FINDINGS_H

#include "analysis/views.h"

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_SERIOUS };

struct finding {
    const char *rule; /* a stable name, such as "safepoint-stall" */
    enum severity severity;
    char *text;
    char *detail; /* a second line, or NULL */
    char *when;   /* "at 2.31 s", "3.10 s - 3.40 s", or NULL */
    int64_t from_ns, to_ns;
    /* The evidence: in this view's first table, the row with an equal focus, if there is one. */
    const struct view *view;
    int grouping;
    struct focus focus;
    const char *subject; /* what a finding that can recur is about */
    unsigned repeats;
};

/* struct finding, worst first; release with g_ptr_array_unref(). */
GPtrArray *findings_collect(const struct query *query);

struct overview {
    GPtrArray *findings; /* struct finding, worst first */
    GPtrArray *notes;    /* char *: all that makes a number a lower bound */
    char *startup;       /* "VM 41 ms   main 63 ms   listening on 8080 at 2.14 s", or NULL */
};

/* The overview's charts and totals are the lanes of timeline_build(). */
struct overview *overview_build(const struct query *query);
void overview_free(struct overview *overview);

#endif
