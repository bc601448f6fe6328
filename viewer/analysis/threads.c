/* What each thread did. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/reports.h"
#include "analysis/sampling.h"
#include "analysis/units.h"

enum { NAME, RUNNING, IO, WAITING, BLOCKED, EXCEPTIONS, DEPTH, STARTED, ENDED };

struct census {
    const struct query *query;
    struct sampling sampling;
    struct table *table;
    GHashTable *rows; /* by interned name */
};

static struct row *row_for(struct census *census, const struct fact *fact)
{
    const char *name = model_thread_name(census->query->model, fact->thread);
    struct row *row = g_hash_table_lookup(census->rows, name);
    if (!row) {
        row = table_add_row(census->table);
        row->cells[NAME] = table_text(census->table, name);
        row->focus =
            (struct focus){census->sampling.kinds, .key_of = key_thread, .key = key_of_name(name)};
        g_hash_table_insert(census->rows, (void *)name, row);
    }
    return row;
}

static void add_to(struct cell *cell, double amount)
{
    *cell = cell_number(cell->number + amount);
}

static void count_fact(void *state, const struct fact *fact)
{
    static const int state_columns[STATE_COUNT] = {
        [STATE_RUNNING] = RUNNING, [STATE_NATIVE] = IO,     [STATE_WAITING] = WAITING,
        [STATE_BLOCKED] = BLOCKED, [STATE_IN_VM] = BLOCKED,
    };
    struct census *census = state;
    struct model *model = census->query->model;
    if (!fact->thread)
        return;
    struct cell *cells = row_for(census, fact)->cells;
    double time_ns = (double)fact->time_ns;
    if (KIND(fact->kind) & census->sampling.kinds)
        add_to(&cells[state_columns[fact->state]],
               sampling_weight(census->sampling, census->query, fact));
    if (fact->kind == FACT_EXCEPTION)
        add_to(&cells[EXCEPTIONS], (double)fact->amount);
    if (fact->kind == FACT_THREAD_START &&
        (!cells[STARTED].present || time_ns < cells[STARTED].number))
        cells[STARTED] = cell_number(time_ns);
    if (fact->kind == FACT_THREAD_END && (!cells[ENDED].present || time_ns > cells[ENDED].number))
        cells[ENDED] = cell_number(time_ns);
    if ((KIND(fact->kind) & sampling_depth_kinds(model)) &&
        code_depth(model, fact) > cells[DEPTH].number)
        cells[DEPTH] = cell_number(code_depth(model, fact));
}

struct report *threads_report(const struct query *query, int grouping)
{
    uint32_t kinds = sampling_depth_kinds(query->model) | KIND(FACT_EXCEPTION) |
                     KIND(FACT_THREAD_START) | KIND(FACT_THREAD_END);
    facts_prepare(query, kinds);
    struct sampling sampling = sampling_of_time(query);
    bool timed = sampling.timed;
    enum column_kind unit = sampling_column(sampling).kind;
    const struct column columns[] = {
        [NAME] = {"thread", "Thread", COLUMN_TEXT},
        [RUNNING] = {timed ? "running_ns" : "running_samples", timed ? "Running" : "Samples", unit},
        [IO] = {timed ? "io_ns" : "native_samples", timed ? "I/O" : "In native", unit},
        [WAITING] = {timed ? "waiting_ns" : "waiting_samples", "Waiting", unit},
        [BLOCKED] = {timed ? "blocked_ns" : "blocked_samples", "Blocked", unit, .optional = true},
        [EXCEPTIONS] = {"exceptions", "Exceptions", COLUMN_COUNT},
        [DEPTH] = {"depth", "Depth", COLUMN_COUNT},
        [STARTED] = {"started_ns", "Started", COLUMN_TIME, .optional = true},
        [ENDED] = {"ended_ns", "Ended", COLUMN_TIME, .optional = true},
    };
    struct report *report = report_new();
    struct table *table = report_add_table(report, "threads", NULL, COLUMNS(columns));
    struct census census = {query, sampling, table, g_hash_table_new(NULL, NULL)};
    facts_each(query, kinds, count_fact, &census);
    g_hash_table_unref(census.rows);
    table_sort(table, NAME, false);
    table_sort(table, EXCEPTIONS, true);
    table_sort(table, RUNNING, true);

    report->headline = g_strdup(as_plural(table->rows->len, "thread name").text);
    coverage_check(query, TOPIC_SAMPLES, report);
    if (facts_exist(query, KIND(FACT_EXCEPTION)))
        coverage_check(query, TOPIC_EXCEPTIONS, report);
    if (table->rows->len == 0)
        coverage_note_empty(query, TOPIC_SAMPLES, report);
    return report;
}
