/* The times at which all Java threads stood still, each joined from the events that describe it. */
#ifndef ANALYSIS_PAUSE_LIST_H
#define ANALYSIS_PAUSE_LIST_H

#include "analysis/fact.h"

struct pause {
    int64_t start_ns, end_ns;
    int64_t wait_ns; /* until the last thread had stopped; -1 if not recorded */
    int64_t work_ns; /* -1 if not recorded */
    uint32_t kinds;  /* of the facts that it was joined from */
    uint32_t safepoint;
    uint32_t operation;   /* a word */
    uint32_t late_count;  /* threads */
    uint32_t late_thread; /* the one that was waited for longest */
    uint32_t late_stack;
    bool counted_loop;
};

/* All of the recording's, in time order and without overlaps. The model owns them. */
const GArray *pause_list(const struct query *query);

/* The index of the first pause that ends at or after `time_ns`. */
size_t pause_list_find(const GArray *pauses, int64_t time_ns);

static inline const struct pause *pause_at(const GArray *pauses, size_t index)
{
    return &g_array_index(pauses, struct pause, index);
}

static inline bool pause_is_gc(const struct pause *pause)
{
    return pause->kinds & (KIND(FACT_GC_PAUSE) | KIND(FACT_GC));
}

struct pause_totals {
    double count, ns, longest_ns;
    double gc_count, gc_ns;
};

/* Of the pauses that touch the selected range. */
struct pause_totals pause_list_totals(const struct query *query);

#endif
