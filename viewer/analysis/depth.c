/* How deep each thread's stack got, and through what. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/reports.h"
#include "analysis/sampling.h"
#include "analysis/units.h"

struct peak {
    const char *thread;
    struct fact deepest;
    uint32_t depth;
    struct fact usage;
};

struct peaks {
    struct model *model;
    GHashTable *by_thread;
};

/* Of equally deep facts, the recorder's maximum has the whole stack, and its last word on being
 * exact counts. */
static bool is_better_evidence(const struct fact *fact, const struct fact *known)
{
    if ((fact->kind == FACT_MAX_DEPTH) != (known->kind == FACT_MAX_DEPTH))
        return fact->kind == FACT_MAX_DEPTH;
    return fact->kind == FACT_MAX_DEPTH ? fact_before(known, fact) : fact_before(fact, known);
}

static void note_depth(void *state, const struct fact *fact)
{
    struct peaks *peaks = state;
    if (fact->flags & FLAG_COUNTED)
        return;
    const char *thread = model_thread_name(peaks->model, fact->thread);
    struct peak *peak = g_hash_table_lookup(peaks->by_thread, thread);
    if (!peak) {
        peak = g_new0(struct peak, 1);
        peak->thread = thread;
        g_hash_table_insert(peaks->by_thread, (void *)thread, peak);
    }
    if (fact->kind == FACT_STACK_USAGE) {
        if (fact->amount > peak->usage.amount)
            peak->usage = *fact;
        return;
    }
    uint32_t depth = code_depth(peaks->model, fact);
    if (depth > peak->depth || (depth == peak->depth && is_better_evidence(fact, &peak->deepest))) {
        peak->depth = depth;
        peak->deepest = *fact;
    }
}

static void add_row(const struct query *query, struct table *table, const struct peak *peak)
{
    struct model *model = query->model;
    const struct fact *deepest = &peak->deepest;
    /* A thread's exact maximum says nothing of a part of its life. */
    bool exact = (deepest->flags & FLAG_EXACT) && !selection_has_range(&query->selection) &&
                 !query->selection.grep;
    struct row *row = table_add_row(table);
    row->focus = (struct focus){sampling_depth_kinds(model), .key_of = key_thread,
                                .key = key_of_name(peak->thread)};
    row->stack = deepest->stack;
    row->first_ns = row->last_ns = deepest->time_ns;
    row->cells[0] = cell_at_least(peak->depth, !exact);
    row->cells[1] = table_text(table, peak->thread);
    row->cells[2] = cell_number((double)deepest->time_ns);

    g_autofree char *recursion = stack_recursion(model, deepest->stack);
    site own = code_site(model, deepest->stack, code_origin(model, deepest->stack, 0).own);
    row->cells[3] = table_text(table, recursion ? recursion
                                      : own     ? code_short(code_site_name(model, own))
                                                : NULL);
    if (peak->usage.amount)
        row->cells[4] = cell_number((double)peak->usage.amount);
    if (peak->usage.id)
        row->cells[5] = cell_number(peak->usage.id * 1024.0);

    bool cut = deepest->kind != FACT_MAX_DEPTH && !deepest->id &&
               recording_stack(model->recording, deepest->stack)->truncated;
    row->explanation = exact ? "Exactly this deep: every call was counted."
                       : cut ? "The recording cut this stack, so it was deeper."
                             : "The deepest stack seen; a brief deeper one may have been missed.";
}

static void conclude(const struct query *query, struct report *report)
{
    const struct row *deepest = table_row(report_table(report, 0), 0);
    const struct cell *depth = &deepest->cells[0];
    report->headline = g_strdup_printf("\"%s\" reached %s %s", deepest->cells[1].text,
                                       depth->at_least ? "at least" : "exactly",
                                       as_plural(depth->number, "frame").text);
    const struct model *model = query->model;
    if (!model->about.ours && recording_stack(model->recording, deepest->stack)->truncated)
        report_note(report, "The recording cut its stacks at this depth. `jfrtui record` gives the "
                            "true one; Flight Recorder keeps more with "
                            "-XX:FlightRecorderOptions:stackdepth=2048");
    else if (depth->at_least && selection_is_all(&query->selection))
        report_note(report, "Samples can miss a brief peak. `jfrtui record --depth=exact` cannot.");
    stack_add_table(query->model, report, deepest, "The deepest stack");
}

struct report *depth_report(const struct query *query, int grouping)
{
    static const struct column columns[] = {
        {"depth", "Depth", COLUMN_COUNT},
        {"thread", "Thread", COLUMN_TEXT},
        {"time_ns", "At", COLUMN_TIME, .optional = true},
        {"through", "Through", COLUMN_TEXT, .wraps = true},
        {"used_bytes", "Stack", COLUMN_BYTES},
        {"size_bytes", "Limit", COLUMN_BYTES},
    };
    struct report *report = report_new();
    struct table *table = report_add_table(report, "depth", NULL, COLUMNS(columns));
    struct peaks peaks = {query->model, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    facts_each(query, sampling_depth_kinds(query->model) | KIND(FACT_STACK_USAGE), note_depth,
               &peaks);

    GHashTableIter threads;
    g_hash_table_iter_init(&threads, peaks.by_thread);
    for (struct peak *peak; g_hash_table_iter_next(&threads, NULL, (void **)&peak);)
        if (peak->depth > 0)
            add_row(query, table, peak);
    g_hash_table_unref(peaks.by_thread);
    table_sort(table, 1, false);
    table_sort(table, 0, true);
    table_drop_empty_column(table, "used_bytes");
    table_drop_empty_column(table, "size_bytes");

    coverage_check(query, TOPIC_SAMPLES, report);
    if (table->rows->len > 0)
        conclude(query, report);
    else
        coverage_note_empty(query, TOPIC_SAMPLES, report);
    return report;
}
