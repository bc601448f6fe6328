#include "analysis/timeline.h"

#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/pause_list.h"
#include "analysis/reports.h"
#include "analysis/sampling.h"
#include "analysis/units.h"

/* Flight Recorder's period, for a CPU load that has no other before it. */
#define CPU_LOAD_PERIOD_NS INT64_C(1000000000)

static const struct lane_info {
    const char *name;
    enum column_kind unit;
    uint32_t kinds;
    enum topic topic;
} lanes[LANE_COUNT] = {
    [LANE_CPU] = {"CPU", COLUMN_SHARE, FACTS_SAMPLES},
    [LANE_CLASSES] = {"Classes", COLUMN_COUNT, KIND(FACT_CLASS_LOAD), TOPIC_CLASSES},
    [LANE_COMPILES] = {"Compiles", COLUMN_COUNT, KIND(FACT_COMPILATION), TOPIC_COMPILATIONS},
    [LANE_EXCEPTIONS] = {"Exceptions", COLUMN_COUNT, KIND(FACT_EXCEPTION), TOPIC_EXCEPTIONS},
    [LANE_DEOPTS] = {"Deopts", COLUMN_COUNT, KIND(FACT_DEOPT), TOPIC_DEOPTS},
    [LANE_DEPTH] = {"Depth", COLUMN_COUNT, FACTS_SAMPLES | KIND(FACT_MAX_DEPTH)},
    [LANE_PAUSES] = {"Pauses", COLUMN_SHARE, FACTS_PAUSES},
};

struct focus lane_focus(enum lane lane)
{
    return lane == LANE_CPU ? sampling_running(FACTS_SAMPLES) : (struct focus){lanes[lane].kinds};
}

struct axis axis_of(const struct query *query, size_t buckets)
{
    const struct about *about = &query->model->about;
    int64_t from_ns =
        CLAMP(query->selection.from_ns, MIN(about->begin_ns, about->end_ns), about->end_ns);
    int64_t to_ns = MIN(query->selection.to_ns, about->end_ns);
    return (struct axis){from_ns, MAX(to_ns, from_ns + 1), buckets};
}

/* Places facts on an axis. */
struct plot {
    struct query query; /* with the axis as its range */
    size_t buckets;
    double buckets_per_ns;
};

static struct plot plot_of(const struct query *query, struct axis axis)
{
    struct plot plot = {*query, MAX(axis.buckets, 1)};
    plot.query.selection.from_ns = axis.from_ns;
    plot.query.selection.to_ns = MAX(axis.to_ns, axis.from_ns + 1);
    plot.buckets_per_ns =
        (double)plot.buckets / (double)(plot.query.selection.to_ns - axis.from_ns);
    return plot;
}

static double position_of(const struct plot *plot, int64_t time_ns)
{
    double position = (double)(time_ns - plot->query.selection.from_ns) * plot->buckets_per_ns;
    return CLAMP(position, 0, (double)plot->buckets);
}

static size_t bucket_of(const struct plot *plot, int64_t time_ns)
{
    size_t bucket = (size_t)position_of(plot, time_ns);
    return MIN(bucket, plot->buckets - 1);
}

/* Adds `level` times the share of each bucket that the span covers. */
static void spread(const struct plot *plot, double *values, int64_t from_ns, int64_t to_ns,
                   double level)
{
    double from = position_of(plot, from_ns), to = position_of(plot, to_ns);
    for (size_t i = (size_t)from; (double)i < to; i++)
        values[i] += level * (MIN(to, (double)i + 1) - MAX(from, (double)i));
}

static void raise_depth(const struct plot *plot, double *values, const struct fact *fact)
{
    if (fact->flags & FLAG_COUNTED)
        return;
    double depth = code_depth(plot->query.model, fact);
    size_t last = bucket_of(plot, fact->time_ns + MAX(fact->span_ns - 1, 0));
    for (size_t i = bucket_of(plot, fact->time_ns); i <= last; i++)
        values[i] = MAX(values[i], depth);
}

static void series_init(struct series *series, const char *name, enum column_kind unit,
                        const struct plot *plot)
{
    *series = (struct series){name, unit, g_new0(double, plot->buckets)};
}

/* Finds the maximum, and returns the sum. */
static double series_finish(struct series *series, const struct plot *plot)
{
    double sum = 0;
    for (size_t i = 0; i < plot->buckets; i++) {
        if (series->unit == COLUMN_SHARE)
            series->values[i] = MIN(series->values[i], 1);
        if (series->waiting)
            series->waiting[i] = MIN(series->waiting[i], 1 - series->values[i]);
        series->max = MAX(series->max, series->values[i]);
        sum += series->values[i];
    }
    return sum;
}

static void series_clear(struct series *series)
{
    g_free(series->values);
    g_free(series->waiting);
    g_free(series->summary);
}

struct builder {
    struct plot plot;
    struct timeline *timeline;
    uint32_t depth_kinds;
    struct sampling sampling;
    int64_t period_ns;
    GHashTable *threads; /* interned name to struct series */
    double probing;
    uint32_t exact_depth;
};

static void plot_thread(struct builder *builder, const struct fact *sample)
{
    struct series *lane = g_hash_table_lookup(
        builder->threads, model_thread_name(builder->plot.query.model, sample->thread));
    int64_t span_ns = builder->sampling.timed ? sample->span_ns : builder->period_ns;
    if (lane)
        spread(&builder->plot, sample->state == STATE_RUNNING ? lane->values : lane->waiting,
               sample->time_ns, sample->time_ns + span_ns, 1);
}

static void plot_fact(void *state, const struct fact *fact)
{
    struct builder *builder = state;
    const struct plot *plot = &builder->plot;
    struct series *series = builder->timeline->lanes;
    uint32_t kind = KIND(fact->kind);
    for (int lane = LANE_CLASSES; lane <= LANE_DEOPTS; lane++)
        if (kind == lanes[lane].kinds)
            series[lane].values[bucket_of(plot, fact->time_ns)] += (double)fact->amount;
    if (fact->kind == FACT_EXCEPTION && exception_is_probing(plot->query.model, fact))
        builder->probing += (double)fact->amount;
    if (kind & builder->depth_kinds)
        raise_depth(plot, series[LANE_DEPTH].values, fact);
    if (fact->kind == FACT_MAX_DEPTH && (fact->flags & FLAG_EXACT))
        builder->exact_depth = MAX(builder->exact_depth, fact->id);
    if ((kind & builder->sampling.kinds) && builder->timeline->thread_count)
        plot_thread(builder, fact);
}

/* A load is measured over the time since the one before. */
static void plot_cpu(const struct plot *plot, struct series *lane)
{
    struct query whole = query_whole(&plot->query);
    g_autoptr(GArray) loads = facts_sorted(&whole, KIND(FACT_CPU_LOAD));
    int64_t previous_ns = whole.model->about.begin_ns;
    double covered = 0;
    for (guint i = 0; i < loads->len; i++) {
        const struct fact *load = &g_array_index(loads, struct fact, i);
        int64_t from_ns = MAX(previous_ns, load->time_ns - 10 * CPU_LOAD_PERIOD_NS);
        spread(plot, lane->values, from_ns, load->time_ns, (double)load->amount / 1e6);
        covered += position_of(plot, load->time_ns) - position_of(plot, from_ns);
        previous_ns = load->time_ns;
    }
    double sum = series_finish(lane, plot);
    if (covered > 0)
        lane->summary = g_strdup_printf("%s of the machine", as_share(sum / covered).text);
}

static void plot_pauses(const struct plot *plot, struct series *lane)
{
    const struct selection *range = &plot->query.selection;
    const GArray *pauses = pause_list(&plot->query);
    for (size_t i = pause_list_find(pauses, range->from_ns);
         i < pauses->len && pause_at(pauses, i)->start_ns < range->to_ns; i++)
        spread(plot, lane->values, pause_at(pauses, i)->start_ns, pause_at(pauses, i)->end_ns, 1);
    series_finish(lane, plot);
    struct pause_totals totals = pause_list_totals(&plot->query);
    if (totals.count > 0)
        lane->summary = g_strdup_printf(
            "%s%s, %s in all", coverage_check(&plot->query, TOPIC_PAUSES, NULL) ? "at least " : "",
            as_count(totals.count).text, as_duration(totals.ns).text);
}

static void summarize_counts(const struct builder *builder, enum lane index)
{
    const struct query *query = &builder->plot.query;
    struct series *lane = &builder->timeline->lanes[index];
    double total = series_finish(lane, &builder->plot);
    if (total == 0)
        return;
    bool exceptions = index == LANE_EXCEPTIONS;
    bool sampled = exceptions && coverage_throttled(query->model);
    bool incomplete = coverage_check(query, lanes[index].topic, NULL) ||
                      (exceptions && facts_exist(query, KIND(FACT_OMITTED)));
    GString *text = g_string_new(incomplete && !sampled ? "at least " : "");
    g_string_append(text, sampled ? as_plural(total, "sample").text : as_count(total).text);
    if (exceptions && builder->probing > 0)
        g_string_append_printf(text, ", of which %s class-loader probing",
                               as_count(builder->probing).text);
    lane->summary = g_string_free(text, false);
}

static void summarize_depth(const struct builder *builder, const struct query *query)
{
    struct series *lane = &builder->timeline->lanes[LANE_DEPTH];
    const struct about *about = &query->model->about;
    const struct axis *axis = &builder->timeline->axis;
    series_finish(lane, &builder->plot);
    bool exact = builder->exact_depth == lane->max && !query->selection.grep &&
                 axis->from_ns <= about->begin_ns && axis->to_ns >= about->end_ns;
    if (lane->max > 0)
        lane->summary = g_strdup_printf("%s %s", exact ? "exactly" : "at least",
                                        as_plural(lane->max, "frame").text);
}

static GArray *marks_of(const struct query *query, enum fact_kind kind)
{
    struct query whole = query_whole(query);
    g_autoptr(GArray) facts = facts_sorted(&whole, KIND(kind));
    GArray *marks = g_array_new(false, false, sizeof(struct mark));
    for (guint i = 0; i < facts->len; i++) {
        const struct fact *fact = &g_array_index(facts, struct fact, i);
        struct mark mark = {fact->time_ns, fact->span_ns,
                            recording_word(query->model->recording, fact->word)};
        g_array_append_val(marks, mark);
    }
    return marks;
}

GArray *timeline_phases(const struct query *query)
{
    return marks_of(query, FACT_PHASE);
}

struct timeline *timeline_build(const struct query *query, struct axis axis,
                                const char *const *threads, size_t thread_count)
{
    struct model *model = query->model;
    facts_prepare(query, FACTS_ALL);
    struct timeline *timeline = g_new(struct timeline, 1);
    *timeline = (struct timeline){
        axis, .phases = timeline_phases(query), .gaps = marks_of(query, FACT_GAP),
        .threads = g_new(struct series, thread_count), .thread_count = thread_count};
    struct builder builder = {plot_of(query, axis),        timeline,
                              sampling_depth_kinds(model), sampling_of_time(query),
                              sampling_period_ns(model),   g_hash_table_new(NULL, NULL)};
    const struct plot *plot = &builder.plot;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        series_init(&timeline->lanes[lane], lanes[lane].name, lanes[lane].unit, plot);
    for (size_t i = 0; i < thread_count; i++) {
        struct series *lane = &timeline->threads[i];
        series_init(lane, model_intern(model, threads[i]), COLUMN_SHARE, plot);
        lane->waiting = g_new0(double, plot->buckets);
        g_hash_table_insert(builder.threads, (void *)lane->name, lane);
    }

    uint32_t kinds = builder.depth_kinds;
    for (int lane = LANE_CLASSES; lane <= LANE_DEOPTS; lane++)
        kinds |= lanes[lane].kinds;
    facts_each(&plot->query, kinds, plot_fact, &builder);
    for (int lane = LANE_CLASSES; lane <= LANE_DEOPTS; lane++)
        summarize_counts(&builder, lane);
    summarize_depth(&builder, query);
    plot_cpu(plot, &timeline->lanes[LANE_CPU]);
    plot_pauses(plot, &timeline->lanes[LANE_PAUSES]);
    for (size_t i = 0; i < thread_count; i++) {
        double ran = series_finish(&timeline->threads[i], plot) / (double)plot->buckets;
        if (ran > 0)
            timeline->threads[i].summary = g_strdup_printf("ran %s", as_share(ran).text);
    }
    g_hash_table_unref(builder.threads);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        series_clear(&timeline->lanes[lane]);
    for (size_t i = 0; i < timeline->thread_count; i++)
        series_clear(&timeline->threads[i]);
    g_free(timeline->threads);
    g_array_unref(timeline->phases);
    g_array_unref(timeline->gaps);
    g_free(timeline);
}

struct distribution {
    struct plot plot;
    double *values;
};

static void distribute_depth(void *state, const struct fact *fact)
{
    struct distribution *distribution = state;
    raise_depth(&distribution->plot, distribution->values, fact);
}

static void distribute_time(void *state, const struct fact *fact)
{
    struct distribution *distribution = state;
    const struct plot *plot = &distribution->plot;
    spread(plot, distribution->values, fact->time_ns, fact->time_ns + fact->span_ns,
           1 / plot->buckets_per_ns);
}

static void distribute_count(void *state, const struct fact *fact)
{
    struct distribution *distribution = state;
    bool amount_is_count = fact->kind == FACT_EXCEPTION || fact->kind == FACT_CPU_SAMPLE;
    distribution->values[bucket_of(&distribution->plot, fact->time_ns)] +=
        amount_is_count ? (double)fact->amount : 1;
}

struct series *series_build(const struct query *query, struct axis axis)
{
    uint32_t kinds = focus_kinds(&query->focus);
    struct distribution distribution = {plot_of(query, axis)};
    const struct plot *plot = &distribution.plot;
    bool depth = kinds & KIND(FACT_MAX_DEPTH);
    bool time = kinds == KIND(FACT_WALL_SAMPLE) || kinds == FACTS_PAUSES;
    if (kinds == FACTS_PAUSES) /* those that do not overlap each other */
        kinds = KIND(FACT_SAFEPOINT_BEGIN) |
                (facts_exist(query, KIND(FACT_VM_OPERATION)) ? KIND(FACT_VM_OPERATION)
                                                             : KIND(FACT_GC_PAUSE));

    struct series *series = g_new(struct series, 1);
    series_init(series,
                depth  ? "Depth"
                : time ? "Time"
                       : "Events",
                time ? COLUMN_DURATION : COLUMN_COUNT, plot);
    distribution.values = series->values;
    facts_each(&plot->query, kinds,
               depth  ? distribute_depth
               : time ? distribute_time
                      : distribute_count,
               &distribution);
    double total = series_finish(series, plot);
    if (total > 0)
        series->summary = g_strdup(depth  ? as_plural(series->max, "frame").text
                                   : time ? as_duration(total).text
                                          : as_count(total).text);
    return series;
}

void series_free(struct series *series)
{
    if (series)
        series_clear(series);
    g_free(series);
}
