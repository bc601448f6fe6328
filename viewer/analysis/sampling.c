#include "analysis/sampling.h"

#include "analysis/units.h"

#include <stdlib.h>

/* async-profiler's, when its setting says 0. */
#define DEFAULT_PERIOD_NS INT64_C(10000000)

static struct sampling prefer(const struct query *query, enum fact_kind first,
                              enum fact_kind second)
{
    struct query whole = query_whole(query);
    facts_prepare(&whole, FACTS_SAMPLES);
    bool fall_back = !facts_exist(query, KIND(first)) && facts_exist(query, KIND(second));
    enum fact_kind kind = fall_back ? second : first;
    return (struct sampling){KIND(kind), kind == FACT_WALL_SAMPLE};
}

struct sampling sampling_of_time(const struct query *query)
{
    return prefer(query, FACT_WALL_SAMPLE, FACT_CPU_SAMPLE);
}

struct sampling sampling_of_cpu(const struct query *query)
{
    return prefer(query, FACT_CPU_SAMPLE, FACT_WALL_SAMPLE);
}

static struct key key_state(struct model *model, const struct fact *fact)
{
    return (struct key){fact->state};
}

struct focus sampling_running(uint32_t kinds)
{
    return (struct focus){kinds, .key_of = key_state, .key = {STATE_RUNNING}};
}

uint32_t sampling_depth_kinds(const struct model *model)
{
    /* Our recorder's maximum already takes in every stack that any probe saw. */
    uint32_t others = model->about.ours ? 0 : KIND(FACT_EXCEPTION) | KIND(FACT_DEOPT);
    return FACTS_SAMPLES | KIND(FACT_MAX_DEPTH) | others;
}

int64_t sampling_period_ns(const struct model *model)
{
    const char *period = model_setting(model, "jdk.ExecutionSample", "period");
    const char *interval = model_setting(model, "jdk.ExecutionSample", "interval");
    int64_t period_ns = interval ? strtoll(interval, NULL, 10) : 0;
    if (period)
        parse_duration(period, &period_ns);
    return period_ns > 0 ? bounded_span_ns(period_ns) : DEFAULT_PERIOD_NS;
}

struct key key_stack_and_state(struct model *model, const struct fact *fact)
{
    return (struct key){fact->stack, fact->state};
}

struct column sampling_column(struct sampling sampling)
{
    return sampling.timed ? (struct column){"time_ns", "Time", COLUMN_DURATION}
                          : (struct column){"samples", "Samples", COLUMN_COUNT};
}
