#include "tui/screens/row_pane.h"

#include "tui/screens/pages.h"
#include "tui/widgets/chart.h"
#include "tui/widgets/sheet.h"

enum { SIDE_BY_SIDE_WIDTH = 130, EXPLANATION_LINES = 4, TALLEST_CHART = 8, SCROLL_LINES = 3 };
enum { ROOMY_HEIGHT = 16 };

static void *build_series(struct desk *desk, const struct query *query,
                          const struct request *request)
{
    return series_build(query, request->axis);
}

static const struct work pane_series_work = {build_series, (GDestroyNotify)series_free,
                                             URGENCY_DETAIL};
static const struct work row_series_work = {build_series, (GDestroyNotify)series_free,
                                            URGENCY_EXTRA};

static struct request series_request(const struct session *session, const struct work *work,
                                     struct scope scope, int buckets)
{
    struct request request = session_request(session, work, scope);
    request.axis = session_axis(session, request.selection, buckets);
    return request;
}

void row_chart_draw(struct answer *answer, struct session *session, struct rect area,
                    struct scope scope, enum style style, double full)
{
    struct request request = series_request(session, &row_series_work, scope, area.width);
    const struct series *series = worker_ask(session->worker, answer, request);
    if (!series)
        return;
    struct series scaled = *series;
    scaled.max = MAX(series->max, full);
    chart_draw(area, &scaled, request.axis.buckets, style);
}

static void draw_series(struct row_pane *pane, struct session *session, struct rect area,
                        struct scope scope, enum style style)
{
    struct pen heading = paint_heading(&area, "Over time");
    area = rect_padded(rect_padded(area));
    struct request request = series_request(session, &pane_series_work, scope, area.width);
    chart_draw_times(pen_at(rect_take_bottom(&area, 1), 0), request.axis);
    const struct series *series = worker_ask(session->worker, &pane->series, request);
    if (!series)
        return;
    chart_draw(area, series, request.axis.buckets, style);
    g_autofree char *peak = quantity_text(series->unit, series->max);
    g_autofree char *scale = g_strdup_printf(" tallest column %s ", peak);
    pen_right(&heading, STYLE_FAINT, scale);
}

struct request row_pane_stack(const struct row_pane *pane, const struct row *row)
{
    return (struct request){.work = &stack_work,
                            .stack = row->stack,
                            .thrown_class = row->thrown_class,
                            .folded = !pane->unfolded};
}

void row_pane_draw(struct row_pane *pane, struct session *session, struct rect area,
                   const struct row *row, struct scope scope, enum style style)
{
    bool cramped = area.height < ROOMY_HEIGHT && area.width < SIDE_BY_SIDE_WIDTH;
    if (row->explanation) {
        paint_heading(&area, "");
        struct rect text = rect_padded(rect_padded(area));
        paint_paragraph(&text, STYLE_ACCENT, row->explanation, EXPLANATION_LINES);
        rect_take_top(&area, text.y - area.y);
    }
    struct rect chart = {0};
    if (focus_is_set(&row->focus) && row->stack && area.width >= SIDE_BY_SIDE_WIDTH) {
        chart = rect_take_right(&area, area.width / 2);
        chart.height = MIN(chart.height, TALLEST_CHART + 2);
    } else if (focus_is_set(&row->focus) && row->stack && area.height >= 7) {
        chart = rect_take_bottom(&area, MIN(area.height / 5, TALLEST_CHART) + 2);
    } else if (focus_is_set(&row->focus) && !row->stack && area.height >= 3) {
        chart = rect_take_top(&area, TALLEST_CHART + 2);
    }
    if (row->stack) {
        if (!cramped || !row->explanation)
            paint_heading(&area, "Stack");
        const GArray *sheet = worker_ask(session->worker, &pane->stack, row_pane_stack(pane, row));
        if (answer_replaced(&pane->stack))
            pane->scroll = 0;
        if (sheet)
            sheet_draw(rect_padded(rect_padded(area)), sheet, &pane->scroll);
    }
    if (chart.height > 0)
        draw_series(pane, session, chart, scope, style);
}

bool row_pane_handle(struct row_pane *pane, enum action action)
{
    if (action == ACTION_PANE_UP || action == ACTION_PANE_DOWN)
        pane->scroll += action == ACTION_PANE_UP ? -SCROLL_LINES : SCROLL_LINES;
    else if (action == ACTION_LIBRARIES)
        pane->unfolded = !pane->unfolded;
    else
        return false;
    return true;
}

void row_pane_clear(struct row_pane *pane)
{
    answer_clear(&pane->series);
    answer_clear(&pane->stack);
}
