/* The first page: findings, what limits the numbers, and the start-up's milestones. */
#include "analysis/coverage.h"
#include "analysis/fact.h"
#include "analysis/findings.h"
#include "analysis/reports.h"
#include "analysis/timeline.h"
#include "analysis/units.h"

static char *describe_startup(const struct query *query)
{
    g_autoptr(GArray) phases = timeline_phases(query);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < phases->len; i++) {
        const struct mark *phase = &g_array_index(phases, struct mark, i);
        struct figure time = as_duration((double)phase->time_ns);
        if (g_str_equal(phase->name, "VM ready"))
            g_string_append_printf(text, "VM %s   ", time.text);
        else if (g_str_equal(phase->name, "main"))
            g_string_append_printf(text, "main %s   ", time.text);
        else if (g_str_equal(phase->name, "attached"))
            g_string_append_printf(text, "attached at %s   ", time.text);
    }
    struct mark end;
    if (startup_find_end(query, &end))
        g_string_append_printf(text, "%s at %s", end.name, as_duration((double)end.time_ns).text);
    return text->len ? g_strdup(g_strchomp(text->str)) : NULL;
}

struct overview *overview_build(const struct query *query)
{
    facts_prepare(query, FACTS_ALL);
    struct overview *overview = g_new0(struct overview, 1);
    overview->findings = findings_collect(query);
    overview->startup = describe_startup(query);
    struct report *notes = report_new();
    coverage_note_all(query, notes);
    overview->notes = g_ptr_array_ref(notes->notes);
    report_free(notes);
    return overview;
}

void overview_free(struct overview *overview)
{
    if (!overview)
        return;
    g_ptr_array_unref(overview->findings);
    g_ptr_array_unref(overview->notes);
    g_free(overview->startup);
    g_free(overview);
}

static char *describe_recording(const struct query *query)
{
    const struct about *about = &query->model->about;
    model_inventory(query->model, query->progress);
    GString *text = g_string_new(recording_name(query->model->recording));
    if (about->jvm)
        g_string_append_printf(text, "   %s", about->jvm);
    if (about->main_class)
        g_string_append_printf(text, "   %s", about->main_class);
    g_string_append_printf(text, "   %s   %s",
                           as_duration((double)(about->end_ns - about->begin_ns)).text,
                           as_plural((double)about->event_count, "event").text);
    return g_string_free(text, false);
}

static void add_findings(const GPtrArray *findings, struct report *report)
{
    static const char *const severities[] = {"note", "warning", "serious"};
    static const struct column columns[] = {
        {"severity", "", COLUMN_TEXT},
        {"finding", "Finding", COLUMN_TEXT, .wraps = true},
        {"when", "When", COLUMN_TEXT},
        {"rule", "Rule", COLUMN_TEXT, .data_only = true},
        {"view", "View", COLUMN_TEXT, .data_only = true},
        {"from_ns", "From", COLUMN_TIME, .data_only = true},
        {"to_ns", "To", COLUMN_TIME, .data_only = true},
    };
    struct table *table = report_add_table(report, "findings", NULL, COLUMNS(columns));
    table->shown_rows = SIZE_MAX;
    table->if_empty = "Nothing stands out.";
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = g_ptr_array_index(findings, i);
        g_autofree char *text = g_strjoin(" ", finding->text, finding->detail, NULL);
        struct row *row = table_add_row(table);
        row->cells[0] = table_text(table, severities[finding->severity]);
        row->cells[1] = table_text(table, text);
        row->cells[2] = table_text(table, finding->when);
        row->cells[3] = table_text(table, finding->rule);
        row->cells[4] = table_text(table, finding->view->name);
        row->cells[5] = cell_number((double)finding->from_ns);
        row->cells[6] = cell_number((double)finding->to_ns);
    }
}

struct report *overview_report(const struct query *query, int grouping)
{
    struct overview *overview = overview_build(query);
    struct report *report = report_new();
    report->headline = describe_recording(query);
    add_findings(overview->findings, report);
    timeline_add_charts(query, report);
    if (overview->startup)
        report_note(report, "Start-up: %s", overview->startup);
    for (guint i = 0; i < overview->notes->len; i++)
        report_note(report, "%s", (char *)overview->notes->pdata[i]);
    overview_free(overview);
    return report;
}
