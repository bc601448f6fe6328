/* Lanes on one axis, a cursor and a range, and below them what happened there. */
#include "tui/screens/pages.h"

#include "analysis/account.h"
#include "output/fit.h"
#include "tui/widgets/chart.h"
#include "tui/widgets/lanes.h"
#include "tui/widgets/ruler.h"

enum { WIDE_SCREEN = 120, TALLEST_LANE = 3, THREADS_WORTH_ROOM = 8, PANE_LINES = 3 };

struct timeline_page {
    struct session *session;
    struct answer threads, timeline, account;
    struct ruler ruler;
    bool moved; /* until then the pane speaks of the whole run */
    bool marking;
    int64_t mark_ns;
    int64_t shown_from_ns, shown_to_ns; /* the selected range, when it was last brought into view */
    /* A lane stays once it has had events, so that zooming does not move the others. */
    bool lane_seen[LANE_COUNT];
    enum lane lanes[LANE_COUNT];
    size_t lane_count;
    GPtrArray *thread_names; /* borrowed from `threads` */
    struct list rows;        /* the lanes, then the threads; only its cursor is used */
    struct list thread_list;
    struct rect lane_area, chart_area;
    int lane_height;
};

static void *build_timeline(struct desk *desk, const struct query *query,
                            const struct request *request)
{
    size_t thread_count = request->texts ? g_strv_length((char **)request->texts) : 0;
    return timeline_build(query, request->axis, request->texts, thread_count);
}

static void *build_account(struct desk *desk, const struct query *query,
                           const struct request *request)
{
    return account_lines(query);
}

const struct work timeline_work = {build_timeline, (GDestroyNotify)timeline_free, URGENCY_DETAIL,
                                   .shows_former = true};
static const struct work account_work = {build_account, (GDestroyNotify)g_ptr_array_unref,
                                         URGENCY_DETAIL};

static const char *cursor_thread(const struct timeline_page *page)
{
    size_t index = page->rows.cursor - page->lane_count;
    bool on_thread = page->rows.cursor >= page->lane_count && index < page->thread_names->len;
    return on_thread ? g_intern_string(page->thread_names->pdata[index]) : NULL;
}

/* The range being marked, else the selected one. */
static bool shown_range(const struct timeline_page *page, int64_t *from_ns, int64_t *to_ns)
{
    const struct ruler *ruler = &page->ruler;
    *from_ns = page->session->selection.from_ns;
    *to_ns = page->session->selection.to_ns;
    if (page->marking) {
        *from_ns = ruler_floor(ruler, MIN(page->mark_ns, ruler->cursor_ns));
        *to_ns = ruler_floor(ruler, MAX(page->mark_ns, ruler->cursor_ns)) + ruler->column_ns;
    }
    return page->marking || selection_has_range(&page->session->selection);
}

/* What the pane speaks of: the range while the cursor is in it, else the cursor's column. */
static struct scope cursor_scope(const struct timeline_page *page)
{
    const struct ruler *ruler = &page->ruler;
    struct scope scope = {.thread = cursor_thread(page)};
    bool ranged = shown_range(page, &scope.from_ns, &scope.to_ns);
    int64_t column_ns = ruler_floor(ruler, ruler->cursor_ns);
    bool inside = column_ns + ruler->column_ns > scope.from_ns && column_ns < scope.to_ns;
    if (page->moved && !(ranged && inside)) {
        scope.from_ns = column_ns;
        scope.to_ns = column_ns + ruler->column_ns;
    }
    scope.from_ns = MAX(scope.from_ns, MIN(ruler->begin_ns, scope.to_ns - 1));
    scope.to_ns = MIN(scope.to_ns, MAX(ruler->end_ns, scope.from_ns + 1));
    return scope;
}

static void list_threads(struct timeline_page *page)
{
    const struct table *table = threads_ask(page->session, &page->threads);
    g_ptr_array_set_size(page->thread_names, 0);
    for (guint i = 0; table && i < table->rows->len; i++) {
        const char *name = table_row(table, i)->cells[0].text;
        if (name && selection_has_thread(&page->session->selection, name))
            g_ptr_array_add(page->thread_names, (char *)name);
    }
}

static void list_lanes(struct timeline_page *page, const struct timeline *timeline)
{
    page->lane_count = 0;
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        page->lane_seen[lane] |= timeline && timeline->lanes[lane].summary;
        if (page->lane_seen[lane])
            page->lanes[page->lane_count++] = lane;
    }
}

static void follow_selection(struct timeline_page *page)
{
    const struct selection *selection = &page->session->selection;
    if (selection_has_range(selection) &&
        (selection->from_ns != page->shown_from_ns || selection->to_ns != page->shown_to_ns)) {
        ruler_show(&page->ruler, selection->from_ns, selection->to_ns);
        page->marking = false;
    }
    page->shown_from_ns = selection->from_ns;
    page->shown_to_ns = selection->to_ns;
}

/* Shares out the lines of `area`, and returns those left over. */
static int place_rows(struct timeline_page *page, struct rect area)
{
    int threads = (int)page->thread_names->len, lanes = MAX((int)page->lane_count, 1);
    int lane_height = (area.height - MIN(threads, THREADS_WORTH_ROOM)) / lanes;
    page->lane_height = CLAMP(lane_height, 1, TALLEST_LANE);
    page->lane_area = rect_take_top(&area, page->lane_height * (int)page->lane_count);
    page->rows.count = page->lane_count + threads;
    page->rows.cursor = MIN(page->rows.cursor, MAX(page->rows.count, 1) - 1);
    if (cursor_thread(page))
        page->thread_list.cursor = page->rows.cursor - page->lane_count;
    list_place(&page->thread_list, rect_take_top(&area, threads), threads);
    return area.height;
}

static const struct timeline *ask_timeline(struct timeline_page *page)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = page->thread_list.top; i < list_end(&page->thread_list); i++)
        g_ptr_array_add(names, page->thread_names->pdata[i]);
    g_ptr_array_add(names, NULL);
    struct request request = session_request(
        page->session, &timeline_work, (struct scope){.from_ns = INT64_MIN, .to_ns = INT64_MAX});
    request.axis = ruler_axis(&page->ruler);
    request.texts = (const char *const *)names->pdata;
    return worker_ask(page->session->worker, &page->timeline, request);
}

/* The part of `line` under the axis. */
static struct rect chart_part(const struct timeline_page *page, struct rect line)
{
    return (struct rect){page->chart_area.x, line.y, page->chart_area.width, line.height};
}

static void draw_row(struct timeline_page *page, const struct timeline *timeline,
                     const struct series *series, enum lane lane, struct rect line, bool chosen)
{
    enum style style = lane == LANE_COUNT ? STYLE_GREEN : lane_style(lane);
    struct rect chart = chart_part(page, line);
    lanes_draw_gaps(chart, timeline, lane);
    chart_draw(chart, series, timeline->axis.buckets, style);

    struct pen pen = pen_at(line, line.height - 1);
    struct pen label = pen_take(&pen, chart.x - line.x - 1);
    struct pen whole_label = label;
    pen_text(&label, STYLE_PLAIN, chosen ? theme_glyph(GLYPH_POINTER) : " ");
    pen_label(&label, lane == LANE_COUNT ? STYLE_PLAIN : STYLE_STRONG, series->name);
    if (chosen)
        theme_restyle(whole_label.x, whole_label.y, pen_room(&whole_label), STYLE_CURSOR);
    rect_take_left(&line, chart.x + chart.width + 2 - line.x);
    g_auto(GStrv) summary =
        fit_wrap(series->summary ? series->summary : "", line.width - 1, line.height);
    for (int i = 0, count = (int)g_strv_length(summary); i < count; i++) {
        pen = pen_at(line, line.height - count + i);
        pen_text(&pen, STYLE_FAINT, summary[i]);
    }
}

static void draw_rows(struct timeline_page *page, const struct timeline *timeline)
{
    struct rect area = page->lane_area;
    for (size_t i = 0; i < page->lane_count; i++)
        draw_row(page, timeline, &timeline->lanes[page->lanes[i]], page->lanes[i],
                 rect_take_top(&area, page->lane_height), i == page->rows.cursor);
    area = page->thread_list.area;
    rect_take_right(&area, 1);
    for (size_t i = page->thread_list.top; i < list_end(&page->thread_list); i++) {
        /* While a scroll is being answered, the threads that stay in view keep their charts. */
        const struct series *series = &(struct series){.name = page->thread_names->pdata[i]};
        for (size_t j = 0; j < timeline->thread_count; j++)
            if (g_str_equal(timeline->threads[j].name, series->name))
                series = &timeline->threads[j];
        draw_row(page, timeline, series, LANE_COUNT, rect_take_top(&area, 1),
                 i + page->lane_count == page->rows.cursor);
    }
}

static void draw_cursor_and_range(const struct timeline_page *page, struct rect lanes,
                                  struct pen below)
{
    int64_t from_ns, to_ns;
    if (shown_range(page, &from_ns, &to_ns)) {
        int first = ruler_column(&page->ruler, from_ns),
            last = ruler_column(&page->ruler, to_ns - 1);
        for (int y = lanes.y; y < lanes.y + lanes.height; y++) {
            theme_restyle(lanes.x, y, first, STYLE_RULE);
            theme_restyle(lanes.x + last + 1, y, lanes.width - last - 1, STYLE_RULE);
        }
        struct pen pen = below;
        pen_skip(&pen, first);
        pen = pen_take(&pen, last + 1 - MAX(first, 0));
        if (first >= 0)
            pen_text(&pen, STYLE_KEY, theme_glyph(GLYPH_BOTTOM_LEFT));
        if (last < lanes.width)
            pen_right(&pen, STYLE_KEY, theme_glyph(GLYPH_BOTTOM_RIGHT));
        pen_fill(pen, STYLE_KEY, theme_glyph(GLYPH_HORIZONTAL));
    }
    int column = ruler_column(&page->ruler, page->ruler.cursor_ns);
    for (int y = lanes.y; y < lanes.y + lanes.height && column < lanes.width; y++)
        theme_restyle(lanes.x + column, y, 1, STYLE_CHART_CURSOR);
    pen_skip(&below, column);
    pen_text(&below, STYLE_STRONG, theme_glyph(GLYPH_CARET));
}

static void draw_cursor_value(const struct timeline_page *page, const struct timeline *timeline,
                              struct pen heading)
{
    size_t column = ruler_column(&page->ruler, page->ruler.cursor_ns);
    if (page->rows.cursor >= page->lane_count || !answer_is_current(&page->timeline) ||
        column >= timeline->axis.buckets || !page->moved)
        return;
    const struct series *series = &timeline->lanes[page->lanes[page->rows.cursor]];
    g_autofree char *value = quantity_text(series->unit, series->values[column]);
    g_autofree char *text = g_strdup_printf(" %s at the cursor: %s ", series->name, value);
    pen_right(&heading, STYLE_FAINT, text);
}

static void draw_pane(struct timeline_page *page, const struct timeline *timeline, struct rect area)
{
    struct scope scope = cursor_scope(page);
    int64_t step_ns = page->ruler.column_ns;
    g_autofree char *from = instant_text(scope.from_ns, step_ns);
    g_autofree char *to = instant_text(scope.to_ns, step_ns);
    bool whole = scope.from_ns == page->ruler.begin_ns && scope.to_ns == page->ruler.end_ns;
    g_autofree char *title = whole ? g_strdup("Whole run") : g_strdup_printf("%s - %s", from, to);
    draw_cursor_value(page, timeline, paint_heading(&area, title));

    area = rect_padded(area);
    const GPtrArray *lines = worker_ask(page->session->worker, &page->account,
                                        session_request(page->session, &account_work, scope));
    for (guint i = 0; lines && i < lines->len; i++) {
        int room = MAX(area.height - (int)(lines->len - 1 - i), 1);
        g_auto(GStrv) parts = fit_wrap(lines->pdata[i], area.width - 2, room);
        for (char **part = parts; *part; part++) {
            struct pen pen = pen_take_line(&area);
            pen_printf(&pen, STYLE_PLAIN, "%s%s", part == parts ? "" : "  ", *part);
        }
    }
}

static void draw_scale(const struct timeline_page *page, struct rect line)
{
    g_autofree char *length = quantity_text(COLUMN_DURATION, (double)page->ruler.column_ns);
    struct pen pen = pen_at(rect_padded(line), 0);
    struct pen label = pen_take(&pen, page->chart_area.x - pen.x - 1);
    pen_printf(&label, STYLE_FAINT, "%s/col", length);
    ruler_draw(&page->ruler, pen_at(chart_part(page, line), 0));
}

static void draw(void *state, struct rect area)
{
    struct timeline_page *page = state;
    bool wide = area.width >= WIDE_SCREEN;
    page->chart_area = area;
    rect_take_left(&page->chart_area, wide ? 22 : 13);
    rect_take_right(&page->chart_area, wide ? 28 : 1);
    ruler_fit(&page->ruler, page->session->about.begin_ns, page->session->about.end_ns,
              page->chart_area.width);
    follow_selection(page);
    list_threads(page);

    const struct timeline *timeline = answer_value(&page->timeline);
    list_lanes(page, timeline);
    struct rect scale = rect_take_top(&area, 1);
    struct rect phases = rect_take_top(&area, timeline && timeline->phases->len > 0);
    struct rect rows = area;
    rect_take_bottom(&rows, 2 + (wide ? PANE_LINES + 1 : 2 * PANE_LINES - 1));
    rows.height -= place_rows(page, rows);
    rect_take_top(&area, rows.height);

    const struct timeline *former = timeline;
    timeline = ask_timeline(page);
    if (!timeline)
        return;
    /* A new one may have lanes and phases that this frame's layout has no room for. */
    page->session->draw_again |= timeline != former;
    draw_scale(page, scale);
    struct pen label = pen_at(rect_padded(phases), 0);
    pen_text(&label, STYLE_STRONG, "Phase");
    lanes_draw_phases(pen_at(chart_part(page, phases), 0), timeline);
    draw_rows(page, timeline);
    draw_cursor_and_range(page, chart_part(page, rows),
                          pen_at(chart_part(page, rect_take_top(&area, 1)), 0));
    draw_pane(page, timeline, area);
}

static void end_range(struct timeline_page *page)
{
    shown_range(page, &page->shown_from_ns, &page->shown_to_ns);
    session_select_range(page->session, page->shown_from_ns, page->shown_to_ns);
    page->marking = false;
}

static void open_cursor(struct timeline_page *page, enum action action)
{
    struct scope scope = cursor_scope(page);
    bool on_lane = page->rows.cursor < page->lane_count;
    enum lane lane = on_lane ? page->lanes[page->rows.cursor] : LANE_DEPTH;
    if (action == ACTION_OPEN && (!on_lane || lane == LANE_CPU)) {
        report_page_open(page->session, scope.thread ? scope.thread : "Where the time went",
                         view_find("startup"), 0, scope, (struct focus){0});
        return;
    }
    const struct timeline *timeline = answer_value(&page->timeline);
    const char *title = scope.thread || !timeline ? scope.thread : timeline->lanes[lane].name;
    scope.focus = lane_focus(lane);
    if (action == ACTION_DIRECTION)
        tree_page_open(page->session, title ? title : "Callers", scope);
    else
        events_page_open(page->session, title ? title : "Events", scope);
}

static bool move_in_time(struct ruler *ruler, enum action action)
{
    int direction =
        action == ACTION_LEFT || action == ACTION_FAR_LEFT || action == ACTION_PAGE_UP ? -1 : 1;
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        ruler_move(ruler, direction);
    else if (action == ACTION_FAR_LEFT || action == ACTION_FAR_RIGHT)
        ruler_move_to_tick(ruler, direction);
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        ruler_move(ruler, direction * ruler->columns / 2);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        ruler->cursor_ns = action == ACTION_FIRST ? ruler->begin_ns : ruler->end_ns;
    else if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        ruler_zoom(ruler, action == ACTION_ZOOM_IN ? 1 : -1);
    else
        return false;
    return true;
}

static bool handle(void *state, enum action action)
{
    struct timeline_page *page = state;
    if (move_in_time(&page->ruler, action)) {
        page->moved = true;
    } else if (page->marking && (action == ACTION_MARK || action == ACTION_OPEN)) {
        end_range(page);
    } else if (action == ACTION_MARK) {
        page->marking = page->moved = true;
        page->mark_ns = page->ruler.cursor_ns;
    } else if (page->marking && action == ACTION_BACK) {
        page->marking = false;
    } else if (action == ACTION_ZOOM_RESET) {
        page->ruler.zoom = 0;
        page->moved = page->marking;
    } else if (action == ACTION_OPEN || action == ACTION_EVENTS || action == ACTION_DIRECTION) {
        open_cursor(page, action);
    } else {
        return list_move(&page->rows, action);
    }
    return true;
}

static enum action mouse(void *state, struct input input)
{
    struct timeline_page *page = state;
    struct ruler *ruler = &page->ruler;
    int column = input.x - page->chart_area.x;
    if (input.kind == INPUT_SCROLL && column < 0)
        return input.code < 0 ? ACTION_UP : ACTION_DOWN;
    if (column >= 0 || input.kind == INPUT_DRAG) {
        ruler->cursor_ns = ruler_time(ruler, CLAMP(column, 0, ruler->columns - 1));
        page->moved = true;
    }
    if (input.kind == INPUT_SCROLL)
        return input.code < 0 ? ACTION_ZOOM_IN : ACTION_ZOOM_OUT;
    if (input.kind == INPUT_DRAG) {
        page->marking = true;
        end_range(page);
        return ACTION_NONE;
    }
    page->marking = false;
    page->mark_ns = ruler->cursor_ns;
    if (rect_contains(page->lane_area, input.x, input.y))
        page->rows.cursor = (input.y - page->lane_area.y) / page->lane_height;
    if (rect_contains(page->thread_list.area, input.x, input.y))
        page->rows.cursor =
            page->lane_count + page->thread_list.top + (input.y - page->thread_list.area.y);
    return ACTION_NONE;
}

static bool row_matches(const void *rows, size_t row, const char *pattern)
{
    const struct timeline_page *page = rows;
    const struct timeline *timeline = answer_value(&page->timeline);
    if (row >= page->lane_count)
        return search_matches(page->thread_names->pdata[row - page->lane_count], pattern);
    return search_matches(timeline->lanes[page->lanes[row]].name, pattern);
}

static bool search(void *state, struct search wanted)
{
    struct timeline_page *page = state;
    return list_search(&page->rows, wanted, row_matches, page);
}

static const struct hint *hints(const void *state)
{
    static const struct hint marking_keys[] = {{ACTION_MARK, "end the range here"},
                                               {ACTION_FAR_RIGHT, "next tick"},
                                               {ACTION_BACK, "cancel"},
                                               {0}};
    static const struct hint keys[] = {
        {ACTION_MARK, "mark range"},      {ACTION_RANGE, "type range"},
        {ACTION_ZOOM_IN, "zoom"},         {ACTION_OPEN, "details"},
        {ACTION_FAR_RIGHT, "next tick"},  {ACTION_ZOOM_OUT, "zoom out"},
        {ACTION_ZOOM_RESET, "whole run"}, {ACTION_EVENTS, "events"},
        {ACTION_THREAD, "thread"},        {0}};
    return ((const struct timeline_page *)state)->marking ? marking_keys : keys;
}

static void free_page(void *state)
{
    struct timeline_page *page = state;
    answer_clear(&page->threads);
    answer_clear(&page->timeline);
    answer_clear(&page->account);
    g_ptr_array_unref(page->thread_names);
    g_free(page);
}

void timeline_page_open(struct session *session)
{
    static const struct page_ops ops = {draw, handle, mouse, search, hints, free_page};
    struct timeline_page *page = g_new(struct timeline_page, 1);
    *page = (struct timeline_page){session, .thread_names = g_ptr_array_new(),
                                   .ruler = {.cursor_ns = INT64_MIN}};
    session_push(session, &ops, page, "Timeline");
}
