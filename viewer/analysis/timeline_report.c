/* The timeline as tables: a row for each step of time, and a chart for each lane. */
#include "analysis/account.h"
#include "analysis/coverage.h"
#include "analysis/fact.h"
#include "analysis/reports.h"
#include "analysis/timeline.h"
#include "analysis/units.h"

#include <math.h>

enum { MAX_STEPS = 25, CHART_COLUMNS = 24 };

/* Steps of 1, 2 or 5 times a power of ten, on their multiples. */
static struct axis round_axis(struct axis axis)
{
    int64_t step_ns = 1;
    for (int i = 0; (axis.to_ns - axis.from_ns) / step_ns >= MAX_STEPS - 1; i++)
        step_ns = i % 3 == 1 ? step_ns / 2 * 5 : step_ns * 2;
    int64_t from_ns = axis.from_ns - (axis.from_ns % step_ns + step_ns) % step_ns;
    int64_t steps = (axis.to_ns - from_ns + step_ns - 1) / step_ns;
    return (struct axis){from_ns, from_ns + steps * step_ns, steps};
}

void timeline_add_charts(const struct query *query, struct report *report)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const struct column columns[] = {{"lane", "", COLUMN_TEXT},
                                            {"chart", "Over time", COLUMN_TEXT},
                                            {"total", "", COLUMN_TEXT, .wraps = true}};
    struct timeline *timeline = timeline_build(query, axis_of(query, CHART_COLUMNS), NULL, 0);
    struct table *table = report_add_table(report, "lanes", NULL, COLUMNS(columns));
    table->columns[1].title = table_printf(table, "%s to %s", as_time(timeline->axis.from_ns).text,
                                           as_time(timeline->axis.to_ns).text);
    g_autoptr(GString) chart = g_string_new(NULL);
    for (const struct series *lane = timeline->lanes; lane < timeline->lanes + LANE_COUNT; lane++) {
        if (!lane->summary)
            continue;
        double top = lane->unit == COLUMN_SHARE ? 1 : lane->max;
        g_string_truncate(chart, 0);
        for (size_t i = 0; i < CHART_COLUMNS; i++)
            g_string_append(chart, bars[(int)ceil(CLAMP(lane->values[i] / top, 0, 1) * 8)]);
        struct row *row = table_add_row(table);
        row->cells[0] = table_text(table, lane->name);
        row->cells[1] = table_text(table, chart->str);
        row->cells[2] = table_text(table, lane->summary);
    }
    timeline_free(timeline);
}

static void append_marks(GString *text, const GArray *marks, const struct selection *step,
                         const char *prefix)
{
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
        if (selection_overlaps(step, mark->time_ns, mark->duration_ns))
            g_string_append_printf(text, "%s%s%s", text->len ? ", " : "", prefix, mark->name);
    }
}

struct report *timeline_report(const struct query *query, int grouping)
{
    static const struct column columns[] = {
        {"time_ns", "From", COLUMN_TIME},
        [1 + LANE_CPU] = {"cpu", "CPU", COLUMN_SHARE},
        [1 + LANE_CLASSES] = {"classes", "Classes", COLUMN_COUNT},
        [1 + LANE_COMPILES] = {"compilations", "Compiles", COLUMN_COUNT},
        [1 + LANE_EXCEPTIONS] = {"exceptions", "Exceptions", COLUMN_COUNT},
        [1 + LANE_DEOPTS] = {"deopts", "Deopts", COLUMN_COUNT},
        [1 + LANE_DEPTH] = {"depth", "Depth", COLUMN_COUNT},
        [1 + LANE_PAUSES] = {"paused", "Paused", COLUMN_SHARE},
        {"phase", "Phase", COLUMN_TEXT, .wraps = true},
    };
    facts_prepare(query, FACTS_ALL);
    struct axis axis = axis_of(query, 0);
    /* A range that the user gave is kept to the nanosecond. */
    axis = selection_has_range(&query->selection) ? axis_of(query, 20) : round_axis(axis);
    struct timeline *timeline = timeline_build(query, axis, NULL, 0);
    struct report *report = report_new();
    struct table *table = report_add_table(report, "timeline", NULL, COLUMNS(columns));
    double step_ns = (double)(axis.to_ns - axis.from_ns) / (double)axis.buckets;
    g_autoptr(GString) marks = g_string_new(NULL);
    for (size_t i = 0; i < axis.buckets; i++) {
        struct selection step = {axis.from_ns + llround(step_ns * (double)i),
                                 axis.from_ns + llround(step_ns * (double)(i + 1))};
        struct row *row = table_add_row(table);
        row->cells[0] = cell_number((double)step.from_ns);
        for (int lane = 0; lane < LANE_COUNT; lane++)
            if (timeline->lanes[lane].summary)
                row->cells[1 + lane] = cell_number(timeline->lanes[lane].values[i]);
        append_marks(g_string_truncate(marks, 0), timeline->phases, &step, "");
        append_marks(marks, timeline->gaps, &step, "gap in ");
        row->cells[1 + LANE_COUNT] = table_text(table, marks->len ? marks->str : NULL);
    }
    timeline_free(timeline);

    report->headline = g_strdup_printf("%s to %s, %s a row", as_time(axis.from_ns).text,
                                       as_time(axis.to_ns).text, as_duration(step_ns).text);
    g_autoptr(GPtrArray) lines = account_lines(query);
    for (guint i = 0; i < lines->len; i++)
        report_note(report, "%s", (char *)lines->pdata[i]);
    coverage_note_all(query, report);
    return report;
}
