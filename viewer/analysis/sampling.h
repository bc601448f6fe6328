/* Which of a recording's samples answer a question, and what they weigh. */
#ifndef ANALYSIS_SAMPLING_H
#define ANALYSIS_SAMPLING_H

#include "analysis/groups.h"

struct sampling {
    uint32_t kinds;
    bool timed; /* each stands for a span of wall time; otherwise they can only be counted */
};

/* For where time went, waiting included: wall-clock samples if there are any. */
struct sampling sampling_of_time(const struct query *query);

/* For what ran: CPU samples if there are any. */
struct sampling sampling_of_cpu(const struct query *query);

/* The samples of running threads. */
struct focus sampling_running(uint32_t kinds);

/* Every kind whose stacks tell how deep a thread got. */
uint32_t sampling_depth_kinds(const struct model *model);

/* The time between two CPU samples of a busy thread, as the settings state it. */
int64_t sampling_period_ns(const struct model *model);

static inline double sampling_weight(struct sampling sampling, const struct query *query,
                                     const struct fact *fact)
{
    return (double)(sampling.timed ? fact_overlap_ns(fact, &query->selection) : fact->amount);
}

/* Groups samples by stack and state, which is all that most questions about them need. */
struct key key_stack_and_state(struct model *model, const struct fact *fact);

/* The column for weights: "Time" or "Samples". */
struct column sampling_column(struct sampling sampling);

#endif
