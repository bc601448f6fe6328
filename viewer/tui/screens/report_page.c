/* A view's table above, and the chosen row's details below. */
#include "tui/screens/pages.h"

#include "analysis/reports.h"
#include "output/fit.h"
#include "tui/screens/row_pane.h"
#include "tui/widgets/chart.h"
#include "tui/widgets/grid.h"

enum { CHARTED_ROWS = 64, NARROWEST_CHART = 14, WIDEST_CHART = 100, MOST_CHOICES = 16 };
enum { NOTE_LINES = 2, SMALLEST_TABLE = 5, WIDE_SCREEN = 150 };

/* How a view differs from the others. The last row stands for any view. */
static const struct manner {
    const char *view;
    enum style style;
    enum action opens; /* what Enter does; ACTION_OPEN shows the stack */
    const char *opens_text;
    bool main_table_only;     /* the others repeat what the pane shows */
    bool charts_first_column; /* each row has a chart, all on the scale of that column */
} manners[] = {
    {"exceptions", STYLE_ORANGE, ACTION_DIRECTION, "callers"},
    {"deopts", STYLE_PURPLE, ACTION_EVENTS, "events", true},
    {"depth", STYLE_YELLOW, ACTION_OPEN, "whole stack", true, true},
    {"pauses", STYLE_RED, ACTION_OPEN, "details", true},
    {"events", STYLE_BLUE, ACTION_EVENTS, "events"},
    {NULL, STYLE_GREEN, ACTION_DIRECTION, "callers"},
};

/* Words on one line, of which one is chosen, and where each was drawn. */
struct choices {
    struct rect places[MOST_CHOICES];
};

struct report_page {
    struct session *session;
    const struct view *view;
    const struct manner *manner;
    struct scope scope;
    int grouping;
    size_t table_index;
    struct answer report;
    struct focus wanted; /* the row that the cursor goes to in the next new table */
    bool fresh;          /* the table has yet to be sorted and searched for `wanted` */
    struct grid grid;
    struct row_pane pane;
    struct answer charts[CHARTED_ROWS];
    struct choices groupings, tables;
    struct hint hints[10];
};

static void *build_report(struct desk *desk, const struct query *query,
                          const struct request *request)
{
    return request->view->build(query, request->grouping);
}

const struct work report_work = {build_report, (GDestroyNotify)report_free, URGENCY_ESSENTIAL,
                                 .shows_former = true};
const struct work extra_report_work = {build_report, (GDestroyNotify)report_free, URGENCY_EXTRA};

const struct table *threads_ask(struct session *session, struct answer *answer)
{
    struct request request = {&report_work, SELECTION_ALL, .view = view_find("threads")};
    request.selection.grep = session->selection.grep;
    const struct report *report = worker_ask(session->worker, answer, request);
    return report ? report_table(report, 0) : NULL;
}

static guint count_tables(const struct report_page *page, const struct report *report)
{
    return page->manner->main_table_only ? 1 : report->tables->len;
}

static struct table *table_of(const struct report_page *page, const struct report *report)
{
    return report ? report_table(report, MIN(page->table_index, report->tables->len - 1)) : NULL;
}

static struct table *current_table(const struct report_page *page)
{
    return table_of(page, answer_value(&page->report));
}

static const struct row *cursor_row(const struct report_page *page, const struct table *table)
{
    size_t cursor = page->grid.list.cursor;
    return table && cursor < table->rows->len ? table_row(table, cursor) : NULL;
}

static struct scope scope_of(const struct report_page *page, const struct row *row)
{
    struct scope scope = page->scope;
    scope.focus = row->focus;
    return scope;
}

/* Class-loader probing often outnumbers all else, and is never what was asked about. */
static size_t answer_row(const struct table *table)
{
    return table && table->rows->len > 1 && exceptions_row_is_probing(table_row(table, 0));
}

static void settle_table(struct report_page *page, struct table *table)
{
    struct grid *grid = &page->grid;
    if (grid->sort_column != GRID_UNSORTED && (size_t)grid->sort_column < table->column_count)
        table_sort(table, grid->sort_column, grid->descending);
    grid_reset_columns(grid);
    grid->list.cursor = answer_row(table);
    for (size_t i = table->rows->len; i-- > 0 && focus_is_set(&page->wanted);)
        if (focus_equal(&table_row(table, i)->focus, &page->wanted))
            grid->list.cursor = i;
    page->wanted = (struct focus){0};
    page->fresh = false;
}

static void draw_choice(struct pen *pen, struct choices *choices, size_t index, const char *text,
                        bool chosen)
{
    int start = pen->x;
    pen_printf(pen, chosen ? STYLE_KEY : STYLE_FAINT, chosen ? "[%s]" : " %s ", text);
    if (index < MOST_CHOICES)
        choices->places[index] = (struct rect){start, pen->y, pen->x - start, 1};
}

static int clicked_choice(const struct choices *choices, struct input input)
{
    for (int i = 0; i < MOST_CHOICES && input.kind == INPUT_PRESS; i++)
        if (rect_contains(choices->places[i], input.x, input.y))
            return i;
    return -1;
}

static const char *table_title(const struct report *report, size_t index)
{
    const struct table *table = report_table(report, index);
    return table->title ? table->title : table->key;
}

static void draw_table_choices(struct report_page *page, const struct report *report,
                               struct pen *pen)
{
    size_t chosen = MIN(page->table_index, report->tables->len - 1), first = chosen;
    /* Those before the chosen one get at most half the line. */
    for (int room = pen_room(pen) / 2; first > 0; first--)
        if ((room -= fit_width(table_title(report, first - 1)) + 2) < 0)
            break;
    for (size_t i = first; i < report->tables->len; i++)
        draw_choice(pen, &page->tables, i, table_title(report, i), i == chosen);
}

static void draw_summary(struct report_page *page, const struct report *report, struct rect *area)
{
    struct rect text = rect_padded(*area);
    bool empty = table_of(page, report)->rows->len == 0;
    if (empty)
        rect_take_top(&text, 1);
    if (report->headline)
        paint_paragraph(&text, STYLE_STRONG, report->headline, NOTE_LINES);
    int note_room = empty ? text.height : MAX(text.height / 5, 1);
    struct rect notes = text;
    notes.height = MIN(notes.height, note_room);
    const char *explained = empty ? NULL : table_row(table_of(page, report), 0)->explanation;
    for (guint i = 0; i < report->notes->len; i++)
        if (g_strcmp0(report->notes->pdata[i], explained) != 0)
            paint_paragraph(&notes, STYLE_WARNING, report->notes->pdata[i], empty ? 8 : NOTE_LINES);
    rect_take_top(&text, notes.y - text.y);
    if (empty && !report->headline && report->notes->len == 0)
        paint_paragraph(&text, STYLE_FAINT, "Nothing here in this selection.", 1);

    page->groupings = page->tables = (struct choices){0};
    if (page->view->groupings && !empty) {
        struct pen pen = pen_take_line(&text);
        pen_text(&pen, STYLE_FAINT, "by ");
        for (int i = 0; page->view->groupings[i]; i++)
            draw_choice(&pen, &page->groupings, i, page->view->groupings[i], i == page->grouping);
    }
    if (count_tables(page, report) > 1) {
        struct pen pen = pen_take_line(&text);
        draw_table_choices(page, report, &pen);
    }
    rect_take_top(area, text.y - area->y);
}

static void draw_row_charts(struct report_page *page, const struct table *table)
{
    const struct list *list = &page->grid.list;
    struct rect spare = page->grid.spare;
    spare.width = MIN(spare.width, WIDEST_CHART);
    if (spare.width < NARROWEST_CHART || spare.height == 0)
        return;
    double full = 0;
    for (guint i = 0; page->manner->charts_first_column && i < table->rows->len; i++)
        full = MAX(full, table_row(table, i)->cells[0].number);
    bool any = false;
    for (size_t i = list->top; i < MIN(list_end(list), list->top + CHARTED_ROWS); i++) {
        const struct row *row = table_row(table, i);
        struct rect line = {spare.x, spare.y + (int)(i - list->top), spare.width, 1};
        if (!focus_is_set(&row->focus) || row->focus.event_type)
            continue;
        any = true;
        if (i == list->cursor)
            pen_fill(pen_at(line, 0), STYLE_CHART_CURSOR, " ");
        row_chart_draw(&page->charts[i % CHARTED_ROWS], page->session, line, scope_of(page, row),
                       i == list->cursor ? STYLE_CHART_CURSOR : page->manner->style, full);
    }
    if (any)
        pen_text(&(struct pen){spare.x, spare.y - 1, spare.x + spare.width}, STYLE_COLUMNS,
                 "Over time");
}

static bool has_details(const struct row *row)
{
    return row->stack || row->explanation || focus_is_set(&row->focus);
}

static void draw(void *state, struct rect area)
{
    struct report_page *page = state;
    struct request request = session_request(page->session, &report_work, page->scope);
    request.view = page->view;
    request.grouping = page->grouping;
    const struct report *report = worker_ask(page->session->worker, &page->report, request);
    if (!report)
        return;
    struct table *table = table_of(page, report);
    const struct report *former = answer_replaced(&page->report);
    const struct row *former_row = cursor_row(page, table_of(page, former));
    /* A cursor on the answer stays on the answer; one that was moved follows its row. */
    if (former_row && page->grid.list.cursor != answer_row(table_of(page, former)))
        page->wanted = former_row->focus;
    if (former || page->fresh)
        settle_table(page, table);

    draw_summary(page, report, &area);
    size_t count = table->rows->len;
    if (count == 0)
        return;
    const struct row *first = table_row(table, 0);
    int most = first->stack         ? MAX(area.height * 9 / 20, SMALLEST_TABLE)
               : has_details(first) ? area.height * 2 / 3
                                    : area.height;
    grid_place(&page->grid, rect_take_top(&area, (int)MIN(count + 1, (size_t)most)), count);
    bool charted =
        page->manner->charts_first_column || (area.width >= WIDE_SCREEN && first->focus.kinds);
    grid_draw(&page->grid, table, 0, charted ? MAX(area.width / 6, NARROWEST_CHART) + 2 : 0);
    list_mark_cursor(&page->grid.list);
    draw_row_charts(page, table);
    const struct row *row = cursor_row(page, table);
    row_pane_draw(&page->pane, page->session, area, row, scope_of(page, row), page->manner->style);
}

static void sort_by(struct report_page *page, size_t column)
{
    grid_choose_sort(&page->grid, current_table(page), column);
    page->fresh = true;
}

static void show_table(struct report_page *page, int grouping, size_t table_index)
{
    if (grouping != page->grouping)
        answer_clear(&page->report);
    page->grouping = grouping;
    page->table_index = table_index;
    page->grid = GRID_START;
}

static bool open_row(struct report_page *page, enum action how)
{
    const struct table *table = current_table(page);
    const struct row *row = cursor_row(page, table);
    if (!row)
        return false;
    const char *name = grid_row_name(table, row);
    bool focused = focus_is_set(&row->focus);
    if (row->stack && (how == ACTION_OPEN || !focused))
        sheet_page_open(page->session, name, row_pane_stack(&page->pane, row));
    else if (focused && how == ACTION_DIRECTION && (row->stack || row->focus.event_type))
        tree_page_open(page->session, name, scope_of(page, row));
    else if (focused)
        events_page_open(page->session, name, scope_of(page, row));
    return focused || row->stack;
}

static void take_sort_choice(void *owner, const char *title, size_t choice)
{
    struct report_page *page = owner;
    sort_by(page, grid_menu_column(current_table(page), choice));
}

static bool handle(void *state, enum action action)
{
    struct report_page *page = state;
    const struct report *report = answer_value(&page->report);
    const char *const *groupings = page->view->groupings;
    if (!report)
        return false;
    switch (action) {
    case ACTION_OPEN:
        return open_row(page, page->manner->opens);
    case ACTION_EVENTS:
    case ACTION_DIRECTION:
        return open_row(page, action);
    case ACTION_GROUP:
        if (groupings)
            show_table(page, groupings[page->grouping + 1] ? page->grouping + 1 : 0, 0);
        return groupings;
    case ACTION_SHAPE:
        show_table(page, page->grouping, (page->table_index + 1) % count_tables(page, report));
        return true;
    case ACTION_SORT:
        page->session->dialog =
            grid_sort_menu(&page->grid, current_table(page), take_sort_choice, page);
        return true;
    case ACTION_REVERSE:
        sort_by(page, MAX(page->grid.sort_column, 0));
        return true;
    default:
        return grid_move(&page->grid, action) || row_pane_handle(&page->pane, action);
    }
}

static enum action mouse(void *state, struct input input)
{
    struct report_page *page = state;
    const struct rect *rows = &page->grid.list.area;
    int column = grid_clicked_column(&page->grid, input);
    int grouping = clicked_choice(&page->groupings, input);
    int table = clicked_choice(&page->tables, input);
    if (!current_table(page))
        return ACTION_NONE;
    if (grouping >= 0)
        show_table(page, grouping, 0);
    else if (table >= 0)
        show_table(page, page->grouping, table);
    else if (column != GRID_UNSORTED)
        sort_by(page, column);
    else if (input.kind == INPUT_SCROLL && input.y >= rows->y + rows->height)
        return input.code < 0 ? ACTION_PANE_UP : ACTION_PANE_DOWN;
    else
        return list_mouse(&page->grid.list, input);
    return ACTION_NONE;
}

static bool search(void *state, struct search wanted)
{
    struct report_page *page = state;
    const struct table *table = current_table(page);
    return table && list_search(&page->grid.list, wanted, grid_row_matches, table);
}

static const struct hint *hints(const void *state)
{
    struct report_page *page = (struct report_page *)state;
    const struct report *report = answer_value(&page->report);
    const struct row *row = cursor_row(page, current_table(page));
    struct hint *hint = page->hints;
    if (row && (row->stack || focus_is_set(&row->focus)))
        *hint++ = (struct hint){ACTION_OPEN, page->manner->opens_text};
    if (row && page->view->groupings)
        *hint++ = (struct hint){ACTION_GROUP, "group"};
    if (report && count_tables(page, report) > 1)
        *hint++ = (struct hint){ACTION_SHAPE, "next table"};
    if (row)
        *hint++ = (struct hint){ACTION_SORT, "sort"};
    *hint++ = (struct hint){ACTION_FILTER, "filter"};
    *hint++ = (struct hint){ACTION_THREAD, "thread"};
    if (row && row->stack)
        *hint++ = (struct hint){ACTION_LIBRARIES, "libraries"};
    if (row && focus_is_set(&row->focus))
        *hint++ = page->manner->opens == ACTION_EVENTS ? (struct hint){ACTION_DIRECTION, "callers"}
                                                       : (struct hint){ACTION_EVENTS, "events"};
    *hint++ = (struct hint){ACTION_SEARCH, "search"};
    *hint = (struct hint){0};
    return page->hints;
}

static void free_page(void *state)
{
    struct report_page *page = state;
    answer_clear(&page->report);
    row_pane_clear(&page->pane);
    for (int i = 0; i < CHARTED_ROWS; i++)
        answer_clear(&page->charts[i]);
    g_free(page);
}

void report_page_open(struct session *session, const char *title, const struct view *view,
                      int grouping, struct scope scope, struct focus wanted)
{
    static const struct page_ops ops = {draw, handle, mouse, search, hints, free_page};
    const struct manner *manner = manners;
    while (manner->view && !g_str_equal(manner->view, view->name))
        manner++;
    struct report_page *page = g_new(struct report_page, 1);
    *page = (struct report_page){
        session,           view, manner, scope, grouping, .wanted = wanted, .fresh = true,
        .grid = GRID_START};
    session_push(session, &ops, page, title);
}
