#include "tui/widgets/lanes.h"

#include <math.h>

static int column_of(struct axis axis, int64_t time_ns)
{
    double share = ((double)time_ns - (double)axis.from_ns) / (double)(axis.to_ns - axis.from_ns);
    return (int)floor(CLAMP(share, -1, 1) * (double)axis.buckets);
}

void lanes_draw_phases(struct pen pen, const struct timeline *timeline)
{
    /* From the right, so that of phases in one column the last is named. */
    for (guint i = timeline->phases->len; i-- > 0;) {
        const struct mark *phase = &g_array_index(timeline->phases, struct mark, i);
        int column = column_of(timeline->axis, phase->time_ns);
        if (column >= (int)timeline->axis.buckets)
            continue;
        struct pen label = pen_take_end(&pen, pen_room(&pen) - MAX(column, 0));
        pen_text(&label, STYLE_KEY, column < 0 ? "<" : theme_glyph(GLYPH_EDGE));
        if (pen_room(&label) >= 3)
            pen_names(&label, STYLE_ACCENT, phase->name);
    }
}

void lanes_draw_gaps(struct rect area, const struct timeline *timeline, enum lane lane)
{
    static const char *const probes[LANE_COUNT + 1] = {
        [LANE_CPU] = "start-up",           [LANE_CLASSES] = "start-up",
        [LANE_COMPILES] = "start-up",      [LANE_EXCEPTIONS] = "exceptions",
        [LANE_DEOPTS] = "deoptimizations", [LANE_DEPTH] = "samples",
        [LANE_PAUSES] = "safepoints",      [LANE_COUNT] = "samples",
    };
    for (guint i = 0; i < timeline->gaps->len; i++) {
        const struct mark *gap = &g_array_index(timeline->gaps, struct mark, i);
        if (!g_str_equal(gap->name, "recording") && !g_str_equal(gap->name, probes[lane]))
            continue;
        int first = MAX(column_of(timeline->axis, gap->time_ns), 0);
        int end = column_of(timeline->axis, gap->time_ns + gap->duration_ns);
        struct pen pen = pen_at(area, area.height - 1);
        pen_skip(&pen, first);
        pen_fill(pen_take(&pen, end - first), STYLE_RULE, theme_glyph(GLYPH_GAP));
    }
}
