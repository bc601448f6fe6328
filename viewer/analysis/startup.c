/* Where one thread's wall time went in a range of time, which by default is the start-up. */
#include "analysis/account.h"
#include "analysis/activity.h"
#include "analysis/coverage.h"
#include "analysis/reports.h"
#include "analysis/sampling.h"
#include "analysis/timeline.h"
#include "analysis/units.h"

/* A port opened later than this after the one before is not part of starting. */
#define PORT_DELAY_NS INT64_C(60000000000)
enum { SHOWN_ACTIVITIES = 12, SHOWN_ROWS = 8, SHOWN_OTHERS = 5 };

/* A server has started when it has opened its last port: Tomcat opens its first one before it
 * deploys anything. */
bool startup_find_end(const struct query *query, struct mark *end)
{
    g_autoptr(GArray) phases = timeline_phases(query);
    bool found = false;
    for (guint i = 0; i < phases->len; i++) {
        const struct mark *phase = &g_array_index(phases, struct mark, i);
        if (g_str_equal(phase->name, "attached"))
            return false;
        if (g_str_has_prefix(phase->name, "listening") &&
            (!found || phase->time_ns - end->time_ns < PORT_DELAY_NS)) {
            *end = *phase;
            found = true;
        }
    }
    return found;
}

static struct table *add_weight_table(struct report *report, const char *key, const char *title,
                                      struct sampling sampling, struct column third,
                                      struct column fourth)
{
    const struct column columns[] = {
        sampling_column(sampling), {"share", "Share", COLUMN_SHARE}, third, fourth};
    struct table *table = report_add_table(report, key, title, COLUMNS(columns));
    table->shown_rows = SHOWN_ROWS;
    return table;
}

static struct row *add_weight_row(struct table *table, const struct groups *groups,
                                  const struct group *group, double whole)
{
    struct row *row = groups ? groups_add_row(groups, group, table) : table_add_row(table);
    row->cells[0] = cell_number(group->weight);
    row->cells[1] = cell_number(group->weight / whole);
    return row;
}

/* The samples of the thread in the range, by stack, and the whole that shares are taken of. */
struct spending {
    struct model *model;
    struct sampling sampling;
    struct groups *stacks;
    double whole;
    int64_t from_ns;
    bool from_launch; /* it is the main thread, and was sampled from its start */
};

static void add_unsampled(const struct spending *spending, struct table *table, double ns,
                          const char *label)
{
    if (ns > spending->whole / 200)
        add_weight_row(table, NULL, &(struct group){.weight = ns}, spending->whole)->cells[2] =
            table_text(table, label);
}

static void add_activities(const struct spending *spending, struct report *report)
{
    struct model *model = spending->model;
    struct table *table = add_weight_table(report, "activities", NULL, spending->sampling,
                                           (struct column){"activity", "Activity", COLUMN_TEXT},
                                           (struct column){"mostly_in", "Mostly in", COLUMN_CODE});
    table->shown_rows = SHOWN_ACTIVITIES;
    struct groups *activities = groups_regroup(model, spending->stacks, key_activity);
    for (guint i = 0; i < activities->list->len; i++) {
        const struct group *activity = groups_at(activities, i);
        struct row *row = add_weight_row(table, activities, activity, spending->whole);
        site place = activity_main_place(model, activity);
        row->cells[2] = table_text(table, activity_label(model, activity->key));
        row->cells[3] = table_text(table, place ? code_site_name(model, place) : NULL);
    }
    /* The thread that becomes main can be sampled only once the JVM has started. */
    double first_ns = (double)TIME_LIMIT_NS;
    for (guint i = 0; i < activities->list->len; i++)
        first_ns = MIN(first_ns, (double)groups_at(activities, i)->first_ns);
    double unseen = spending->whole - activities->total;
    double booting =
        spending->from_launch ? CLAMP(first_ns - (double)spending->from_ns, 0, unseen) : 0;
    add_unsampled(spending, table, booting, "starting the JVM");
    add_unsampled(spending, table, unseen - booting, "not sampled");
    table_sort(table, 0, true);
    groups_free(activities);
}

static void add_places(const struct spending *spending, struct report *report)
{
    struct table *table =
        add_weight_table(report, "places", "Where", spending->sampling,
                         (struct column){"activity", "Activity", COLUMN_TEXT},
                         (struct column){"method", "In, or asked for by", COLUMN_CODE});
    struct groups *places = groups_regroup(spending->model, spending->stacks, key_place);
    for (guint i = 0; i < places->list->len; i++) {
        const struct group *place = groups_at(places, i);
        if (!place->key.minor)
            continue;
        struct row *row = add_weight_row(table, places, place, spending->whole);
        row->cells[2] = table_text(table, activity_name(place->key.major));
        row->cells[3] = table_text(table, code_site_name(spending->model, place->key.minor));
    }
    groups_free(places);
}

/* An initializer's time takes in the classes that it loads and the initializers that it sets off;
 * its own time leaves the latter out. */
static void add_initializers(const struct spending *spending, struct report *report)
{
    struct model *model = spending->model;
    struct groups *own = groups_regroup(model, spending->stacks, key_initializer);
    struct groups *totals = groups_new(own->grouping);
    for (guint i = 0; i < own->parts->len; i++) {
        const struct group *part = g_ptr_array_index(own->parts, i);
        const struct stack *stack = recording_stack(model->recording, part->stack);
        for (uint32_t j = 0; j < stack->frame_count; j++) {
            uint32_t method = code_frame(model, stack, j)->method_id;
            if (is_initializer(model, method))
                groups_add(totals, (struct key){method}, &part->example, part->weight);
        }
    }
    groups_finish(totals);

    struct column self = sampling_column(spending->sampling);
    self.key = spending->sampling.timed ? "own_ns" : "own_samples";
    self.title = "Its own";
    struct table *table =
        add_weight_table(report, "initializers", "The slowest static initializers",
                         spending->sampling, self, (struct column){"class", "Class", COLUMN_CODE});
    for (guint i = 0; i < totals->list->len; i++) {
        const struct group *total = groups_at(totals, i);
        const struct group *alone = groups_find(own, total->key);
        struct row *row = add_weight_row(table, totals, total, spending->whole);
        row->cells[2] = cell_number(alone ? alone->weight : 0);
        row->cells[3] =
            table_text(table, recording_method(model->recording, total->key.major)->class_name);
    }
    groups_free(totals);
    groups_free(own);
}

static void add_phases(const struct query *query, struct report *report)
{
    static const struct column columns[] = {{"time_ns", "At", COLUMN_TIME},
                                            {"since_previous_ns", "After", COLUMN_DURATION},
                                            {"phase", "Phase", COLUMN_TEXT}};
    struct table *table = report_add_table(report, "phases", "Phases", COLUMNS(columns));
    g_autoptr(GArray) phases = timeline_phases(query);
    int64_t previous_ns = 0;
    for (guint i = 0; i < phases->len; i++) {
        const struct mark *phase = &g_array_index(phases, struct mark, i);
        if (phase->time_ns >= query->selection.from_ns &&
            phase->time_ns <= query->selection.to_ns) {
            struct row *row = table_add_row(table);
            row->cells[0] = cell_number((double)phase->time_ns);
            row->cells[1] = cell_number((double)(phase->time_ns - previous_ns));
            row->cells[2] = table_text(table, phase->name);
        }
        previous_ns = phase->time_ns;
    }
}

static void note_cpu(const struct query *query, struct report *report)
{
    g_autoptr(GArray) loads = facts_sorted(query, KIND(FACT_CPU_LOAD));
    double jvm = 0, jit = 0, gc = 0, span_ns = 0;
    for (guint i = 1; i < loads->len; i++) {
        const struct fact *load = &g_array_index(loads, struct fact, i);
        double ns = (double)(load->time_ns - load[-1].time_ns);
        jvm += (double)load->amount * ns;
        jit += load->id * ns;
        gc += load->line * ns;
        span_ns += ns;
    }
    if (jvm > 0 && jit > 0)
        report_note(report,
                    "The JVM used %s of the machine's CPU; of that, the JIT took %s and the "
                    "collector %s.",
                    as_share(jvm / span_ns / 1e6).text, as_share(MIN(jit / jvm, 1)).text,
                    as_share(MIN(gc / jvm, 1)).text);
}

static struct spending spending_of(const struct query *query)
{
    struct spending spending = {query->model, sampling_of_time(query)};
    spending.stacks =
        groups_collect(query, (struct grouping){spending.sampling.kinds, key_stack_and_state,
                                                .by_time = spending.sampling.timed});
    struct axis range = axis_of(query, 1);
    bool whole_range =
        spending.sampling.timed && !query->selection.grep && spending.stacks->total > 0;
    spending.whole =
        MAX(spending.stacks->total, whole_range ? (double)(range.to_ns - range.from_ns) : 0);
    spending.from_ns = range.from_ns;
    g_autoptr(GArray) phases = timeline_phases(query);
    spending.from_launch = g_str_equal(query->selection.thread, "main") && phases->len > 0 &&
                           g_str_equal(g_array_index(phases, struct mark, 0).name, "agent loaded");
    return spending;
}

struct report *startup_time_report(const struct query *query)
{
    struct query followed = *query;
    if (!followed.selection.thread)
        followed.selection.thread = query->model->about.main_thread;
    struct spending spending = spending_of(&followed);
    struct report *report = report_new();
    add_activities(&spending, report);
    add_places(&spending, report);
    add_initializers(&spending, report);
    if (spending.stacks->total == 0 && facts_exist(query, FACTS_SAMPLES))
        report_note(report, "There are no samples of \"%s\" here; --thread follows another.",
                    followed.selection.thread);
    else if (spending.stacks->total == 0)
        coverage_note_empty(query, TOPIC_SAMPLES, report);
    else if (!spending.sampling.timed)
        report_note(report, "These samples show only running code, so waiting is left out. "
                            "`jfrtui record` samples wall time.");
    groups_free(spending.stacks);
    return report;
}

struct report *startup_report(const struct query *query, int grouping)
{
    facts_prepare(query, FACTS_ALL);
    struct query range = *query;
    struct mark end = {0};
    if (!selection_has_range(&query->selection) && startup_find_end(query, &end))
        range.selection.to_ns = end.time_ns;

    struct report *report = startup_time_report(&range);
    struct axis axis = axis_of(&range, 1);
    report->headline = g_strdup_printf("Where the time of \"%s\" went from %s to %s%s%s",
                                       query->selection.thread ? query->selection.thread : "main",
                                       as_time(axis.from_ns).text, as_time(axis.to_ns).text,
                                       end.name ? ", " : "", end.name ? end.name : "");
    const struct about *about = &query->model->about;
    if (about->origin_is_process && about->begin_ns > 0 &&
        query->selection.from_ns < about->begin_ns)
        report_note(report,
                    "The recording began %s after the process did. `jfrtui record -- "
                    "COMMAND` records from the first milliseconds.",
                    as_duration(about->begin_ns).text);
    coverage_check(&range, TOPIC_SAMPLES, report);
    add_phases(&range, report);
    note_cpu(&range, report);
    report_adopt(report, classes_report(&range, CLASSES_BY_LIBRARY), SHOWN_ROWS);
    report_adopt(report, exceptions_report(&range, EXCEPTIONS_BY_CODE), SHOWN_OTHERS);
    report_adopt(report, deopts_report(&range, DEOPTS_BY_METHOD), SHOWN_OTHERS);
    report_adopt(report, pauses_report(&range, PAUSES_BY_OPERATION), SHOWN_OTHERS);
    return report;
}
