/* When the JVM stood still, for what, and which thread kept the others waiting. */
#include "analysis/code.h"
#include "analysis/coverage.h"
#include "analysis/groups.h"
#include "analysis/pause_list.h"
#include "analysis/reports.h"
#include "analysis/units.h"

/* A wait from which a person would want to know who caused it. */
#define NOTABLE_WAIT_NS 10000000

#define LOOP_REMEDY                                                                     \
    "was in a counted loop, which the JIT compiled without a safepoint poll. Run with " \
    "-XX:+UseCountedLoopSafepoints, or split the loop into shorter ones."

static const char *operation_of(const struct model *model, const struct pause *pause)
{
    const char *name = recording_word(model->recording, pause->operation);
    return *name ? name : "(unknown)";
}

static const struct pause *pause_of(const struct model *model, const struct fact *fact)
{
    const GArray *pauses = model->pauses;
    size_t index = pauses ? pause_list_find(pauses, fact->time_ns + (fact->span_ns > 0)) : 0;
    bool found =
        pauses && index < pauses->len && pause_at(pauses, index)->start_ns <= fact->time_ns;
    return found ? pause_at(pauses, index) : NULL;
}

static struct key key_pause(struct model *model, const struct fact *fact)
{
    const struct pause *pause = pause_of(model, fact);
    return pause ? (struct key){pause->start_ns} : KEY_NONE;
}

static struct key key_operation(struct model *model, const struct fact *fact)
{
    const struct pause *pause = pause_of(model, fact);
    return pause ? (struct key){pause->operation} : KEY_NONE;
}

static const char *late_site(struct model *model, const struct pause *pause)
{
    site top = code_site(model, pause->late_stack, code_origin(model, pause->late_stack, 0).top);
    return top ? code_site_name(model, top) : NULL;
}

/* A pause stops every thread, so selecting a thread leaves them all. */
static bool is_selected(const struct query *query, const struct pause *pause)
{
    const struct selection *selection = &query->selection;
    struct model *model = query->model;
    if (!selection_overlaps(selection, pause->start_ns, pause->end_ns - pause->start_ns))
        return false;
    if (selection_has_text(selection, operation_of(model, pause)) ||
        (pause->late_count &&
         selection_has_text(selection, model_thread_name(model, pause->late_thread))))
        return true;
    for (uint32_t i = 0; i < recording_stack(model->recording, pause->late_stack)->frame_count; i++)
        if (selection_has_text(selection,
                               code_site_name(model, code_site(model, pause->late_stack, i))))
            return true;
    return false;
}

static struct cell measured(int64_t ns)
{
    return ns < 0 ? (struct cell){0} : cell_number((double)ns);
}

static void describe_stall(struct model *model, struct table *table, struct row *row,
                           const struct pause *pause)
{
    const char *thread = model_thread_name(model, pause->late_thread);
    row->stack = pause->late_stack;
    row->cells[5] = table_text(table, thread);
    row->cells[6] = table_text(table, late_site(model, pause));
    const char *others = "";
    if (pause->late_count > 1)
        others = table_printf(table, " In all, %u threads were late.", pause->late_count);
    row->explanation = table_printf(
        table, "\"%s\" %s%s", thread,
        pause->counted_loop ? LOOP_REMEDY : "was the last to reach the safepoint.", others);
    /* The recording ended while the others were still waiting. */
    row->cells[0].at_least = row->cells[1].at_least = pause->kinds == KIND(FACT_STALL);
}

static void list_pauses(const struct query *query, const GPtrArray *pauses, struct report *report)
{
    static const struct column columns[] = {
        {"duration_ns", "Pause", COLUMN_DURATION},
        {"wait_ns", "Wait", COLUMN_DURATION},
        {"work_ns", "Work", COLUMN_DURATION, .optional = true},
        {"time_ns", "At", COLUMN_TIME},
        {"operation", "Operation", COLUMN_TEXT},
        {"late_thread", "Late thread", COLUMN_TEXT},
        {"late_in", "In", COLUMN_CODE},
    };
    struct table *table = report_add_table(report, "pauses", NULL, COLUMNS(columns));
    for (guint i = 0; i < pauses->len; i++) {
        const struct pause *pause = g_ptr_array_index(pauses, i);
        struct row *row = table_add_row(table);
        row->focus = (struct focus){FACTS_PAUSES, .key_of = key_pause, .key = {pause->start_ns}};
        row->first_ns = pause->start_ns;
        row->last_ns = pause->end_ns;
        row->cells[0] = cell_number((double)(pause->end_ns - pause->start_ns));
        row->cells[1] = measured(pause->wait_ns);
        row->cells[2] = measured(pause->work_ns);
        row->cells[3] = cell_number((double)pause->start_ns);
        row->cells[4] = (struct cell){operation_of(query->model, pause), .present = true};
        if (pause->late_count)
            describe_stall(query->model, table, row, pause);
    }
    table_sort(table, 0, true);
    table_drop_empty_column(table, "late_thread");
    table_drop_empty_column(table, "late_in");

    for (guint i = 0; i < table->rows->len; i++) {
        if (table_row(table, i)->stack) {
            stack_add_table(query->model, report, table_row(table, i),
                            "The worst late thread's stack");
            break;
        }
    }
}

static void sum_operations(const struct query *query, const GPtrArray *pauses,
                           struct report *report)
{
    static const struct column columns[] = {
        {"duration_ns", "Total", COLUMN_DURATION}, {"count", "Count", COLUMN_COUNT},
        {"operation", "Operation", COLUMN_TEXT},   {"longest_ns", "Longest", COLUMN_DURATION},
        {"wait_ns", "Waiting", COLUMN_DURATION},
    };
    struct table *table = report_add_table(report, "pauses", NULL, COLUMNS(columns));
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pauses->len; i++) {
        const struct pause *pause = g_ptr_array_index(pauses, i);
        struct row *row = g_hash_table_lookup(rows, GUINT_TO_POINTER(pause->operation));
        if (!row) {
            row = table_add_row(table);
            row->focus =
                (struct focus){FACTS_PAUSES, .key_of = key_operation, .key = {pause->operation}};
            row->first_ns = pause->start_ns;
            row->cells[2] = table_text(table, operation_of(query->model, pause));
            g_hash_table_insert(rows, GUINT_TO_POINTER(pause->operation), row);
        }
        double ns = (double)(pause->end_ns - pause->start_ns);
        row->last_ns = pause->end_ns;
        row->cells[0] = cell_number(row->cells[0].number + ns);
        row->cells[1] = cell_number(row->cells[1].number + 1);
        row->cells[3] = cell_number(MAX(row->cells[3].number, ns));
        if (pause->wait_ns >= 0)
            row->cells[4] = cell_number(row->cells[4].number + (double)pause->wait_ns);
    }
    table_sort(table, 0, true);
}

static void conclude(const struct query *query, const GPtrArray *pauses, struct report *report)
{
    double total_ns = 0, longest_ns = 0;
    const struct pause *loop = NULL;
    bool unexplained = false, has_safepoints = false;
    for (guint i = 0; i < pauses->len; i++) {
        const struct pause *pause = g_ptr_array_index(pauses, i);
        total_ns += (double)(pause->end_ns - pause->start_ns);
        longest_ns = MAX(longest_ns, (double)(pause->end_ns - pause->start_ns));
        if (pause->counted_loop && (!loop || pause->wait_ns > loop->wait_ns))
            loop = pause;
        unexplained |= pause->wait_ns > NOTABLE_WAIT_NS && !pause->late_count;
        has_safepoints |= pause->wait_ns >= 0;
    }
    if (loop)
        report_note(report, "\"%s\" " LOOP_REMEDY,
                    model_thread_name(query->model, loop->late_thread));
    if (unexplained && !query->model->about.ours)
        report_note(report, "This recording does not say which thread was late. `jfrtui record` "
                            "names it, with its stack.");
    bool incomplete = coverage_check(query, TOPIC_PAUSES, report);
    if (pauses->len == 0) {
        report->headline = g_strdup("0 pauses");
        coverage_note_empty(query, TOPIC_PAUSES, report);
        return;
    }
    if (!has_safepoints && !incomplete)
        report_note(report, "There are no jdk.SafepointBegin events, so the wait for threads to "
                            "stop is not included. `jfrtui record` measures it.");
    report->headline =
        g_strdup_printf("%s%s, %s in all, the longest %s", incomplete ? "at least " : "",
                        as_plural(pauses->len, "pause").text, as_duration(total_ns).text,
                        as_duration(longest_ns).text);
}

struct report *pauses_report(const struct query *query, int grouping)
{
    const GArray *all = pause_list(query);
    g_autoptr(GPtrArray) pauses = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (is_selected(query, pause_at(all, i)))
            g_ptr_array_add(pauses, (void *)pause_at(all, i));

    struct report *report = report_new();
    if (grouping == PAUSES_BY_OPERATION)
        sum_operations(query, pauses, report);
    else
        list_pauses(query, pauses, report);
    conclude(query, pauses, report);
    return report;
}
