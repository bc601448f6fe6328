#include "output/export/html_charts.h"

#include "analysis/timeline.h"
#include "analysis/tree.h"
#include "analysis/units.h"
#include "analysis/views.h"
#include "output/export/markup.h"

#include <math.h>

enum { BUCKETS = 240, TICKS = 6, THREAD_LANES = 8, LANE_HEIGHT = 100 };

/* Narrower frames are left out, which bounds the page whatever the recording's size. */
static const double NARROWEST_FRAME = 0.0005;

static double axis_percent(struct axis axis, int64_t time_ns)
{
    return 100 * ((double)time_ns - (double)axis.from_ns) / (double)(axis.to_ns - axis.from_ns);
}

static double axis_time(struct axis axis, double share)
{
    return (double)axis.from_ns + share * (double)(axis.to_ns - axis.from_ns);
}

static void write_lane(FILE *out, const struct series *series, struct axis axis, int colour)
{
    markup(out, "<b>%s</b><svg class=\"lane c%d\" viewBox=\"0 0 %zu %d\" preserveAspectRatio=none>",
           series->name, colour, axis.buckets, LANE_HEIGHT);
    double full = series->unit == COLUMN_SHARE ? 1 : series->max;
    g_autoptr(GString) value = g_string_new(NULL);
    for (size_t i = 0; i < axis.buckets; i++) {
        if (!(series->values[i] > 0))
            continue;
        double height = fmin(fmax(series->values[i] / full, 0.04), 1) * LANE_HEIGHT;
        struct cell cell = cell_number(series->values[i]);
        cell_format(g_string_truncate(value, 0), &(struct column){.kind = series->unit}, &cell);
        markup(out, "<rect x=%zu y=%.0f width=1 height=%.0f><title>%s at %s</title></rect>", i,
               LANE_HEIGHT - height, height, value->str,
               as_time(axis_time(axis, (double)i / (double)axis.buckets)).text);
    }
    markup(out, "</svg><span>%s</span>\n", series->summary ? series->summary : "");
}

static void write_marks(FILE *out, const char *title, const GArray *marks, struct axis axis)
{
    if (marks->len == 0)
        return;
    markup(out, "<b>%s</b><div class=marks>", title);
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
        int64_t end_ns = mark->duration_ns    ? mark->time_ns + mark->duration_ns
                         : i + 1 < marks->len ? mark[1].time_ns
                                              : axis.to_ns;
        double left = fmax(axis_percent(axis, mark->time_ns), 0);
        double right = fmin(axis_percent(axis, end_ns), 100);
        if (right > left)
            markup(out, "<i style=\"left:%.2f%%;width:%.2f%%\" title=\"%s at %s\">%s</i>", left,
                   right - left, mark->name, as_time((double)mark->time_ns).text, mark->name);
    }
    fputs("</div><span></span>\n", out);
}

void html_timeline(FILE *out, const struct query *query)
{
    struct report *threads = view_find("threads")->build(query, 0);
    const struct table *table = report_table(threads, 0);
    const char *names[THREAD_LANES];
    size_t name_count = 0;
    for (guint i = 0; i < table->rows->len && name_count < THREAD_LANES; i++)
        if (table_row(table, i)->cells[0].text)
            names[name_count++] = table_row(table, i)->cells[0].text;
    struct axis axis = axis_of(query, BUCKETS);
    struct timeline *timeline = timeline_build(query, axis, names, name_count);

    fputs("<h2>Timeline</h2>\n<div id=timeline><b></b><div class=ticks>", out);
    for (int i = 0; i < TICKS; i++)
        markup(out, "<i>%s</i>", as_time(axis_time(axis, (double)i / TICKS)).text);
    fputs("</div><span></span>\n", out);
    write_marks(out, "Phase", timeline->phases, axis);
    write_marks(out, "Not recorded", timeline->gaps, axis);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (timeline->lanes[lane].summary)
            write_lane(out, &timeline->lanes[lane], axis, lane);
    for (size_t i = 0; i < timeline->thread_count; i++)
        if (timeline->threads[i].max > 0)
            write_lane(out, &timeline->threads[i], axis, LANE_CPU);
    fputs("</div>\n", out);
    timeline_free(timeline);
    report_free(threads);
}

void html_flame(FILE *out, const struct query *query)
{
    struct tree *tree = tree_build(query, (struct tree_options){0});
    const struct tree_node *nodes = tree->nodes;
    if (!nodes[0].first_child) {
        tree_free(tree);
        return;
    }
    fputs("<h2>Flame graph</h2>\n<p class=tools><input id=search type=search "
          "placeholder=\"Search frames\"> <span id=matched></span><span class=legend>"
          "<i data-kind=\"JIT compiled\">compiled</i><i data-kind=Inlined>inlined</i>"
          "<i data-kind=Interpreted>interpreted</i><i data-kind=Native>native</i>"
          "<i data-kind=C++>C++</i></span></p>\n"
          "<noscript><p>The flame graph needs JavaScript.</p></noscript><div id=flame><div>\n",
          out);
    g_autofree double *starts = g_new0(double, tree->node_count);
    g_autoptr(GString) weight = g_string_new(NULL);
    double whole = fmax((double)nodes[0].total, 1);
    for (uint32_t i = 0; i < tree->node_count; i++) {
        double start = starts[i], share = (double)nodes[i].total / whole;
        for (uint32_t child = nodes[i].first_child; child; child = nodes[child].next_sibling) {
            starts[child] = start;
            start += (double)nodes[child].total / whole;
        }
        if (share < NARROWEST_FRAME)
            continue;
        struct cell cell = cell_number((double)nodes[i].total);
        cell_format(g_string_truncate(weight, 0), &(struct column){.kind = tree->unit}, &cell);
        markup(out, "<i data-box=\"%.7f %.7f %u\" data-kind=\"%s\" title=\"%s, %s\"%s>%s</i>\n",
               starts[i], share, nodes[i].depth, nodes[i].type ? nodes[i].type : "", weight->str,
               as_share(share).text, i && nodes[i].owner == OWNER_APP ? " class=own" : "",
               nodes[i].name);
    }
    fputs("</div></div>\n<p class=faint>Click a frame to zoom in, and one above it to zoom "
          "out.</p>\n",
          out);
    tree_free(tree);
}
