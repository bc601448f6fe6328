/* Single events in a sortable table of any length, and every field of the chosen one. */
#include "tui/screens/pages.h"

#include "analysis/event_list.h"
#include "reader/format.h"
#include "reader/scan.h"
#include "tui/widgets/chart.h"
#include "tui/widgets/grid.h"
#include "tui/widgets/sheet.h"

enum { SEARCH_BATCH = 2048, SCROLL_LINES = 3 };

/* The rows around those in view. */
struct window {
    struct table *table;
    size_t first, total;
};

struct events_page {
    struct session *session;
    struct scope scope;
    struct grid grid;
    struct answer window, details, match;
    int scroll;
    bool unfolded;
    bool searching;
    struct request search_request;
};

/* The list for the request's events, in its order; NULL if the job was cancelled. */
static struct event_list *list_for(struct desk *desk, const struct query *query,
                                   const struct request *request)
{
    struct request *kept = &desk->events_request;
    bool loses_order = request->sort_column == GRID_UNSORTED && kept->sort_column != GRID_UNSORTED;
    if (!desk->events || !request_same_events(kept, request) || loses_order) {
        desk_clear(desk);
        desk->events = event_list_new(query, 0);
        *kept = (struct request){
            .selection = request->selection, .focus = request->focus, .sort_column = GRID_UNSORTED};
        if (query->progress->cancelled) {
            desk_clear(desk);
            return NULL;
        }
    }
    if (kept->sort_column != request->sort_column || kept->descending != request->descending) {
        if (!event_list_sort(desk->events, request->sort_column, request->descending,
                             query->progress))
            return NULL;
        kept->sort_column = request->sort_column;
        kept->descending = request->descending;
    }
    return desk->events;
}

static void *build_window(struct desk *desk, const struct query *query,
                          const struct request *request)
{
    struct event_list *list = list_for(desk, query, request);
    if (!list)
        return NULL;
    struct window *window = g_new(struct window, 1);
    window->total = event_list_length(list);
    window->first = MIN(request->first, window->total);
    window->table = event_list_page(list, window->first, request->count);
    return window;
}

static void free_window(void *window)
{
    table_free(((struct window *)window)->table);
    g_free(window);
}

static void add_fields(GArray *sheet, const struct event *event, int width)
{
    g_autoptr(GString) text = g_string_new(NULL);
    sheet_add_field(sheet, "Event", event->type->name, width);
    for (uint32_t i = 0; i < event->type->field_count; i++) {
        const struct field *field = &event->type->fields[i];
        if (field == event->type->stack)
            continue;
        struct value value = event_value(event, field);
        format_value(g_string_truncate(text, 0), &value);
        sheet_add_field(sheet, field->label ? field->label : field->name, text->str, width);
    }
}

static void *build_details(struct desk *desk, const struct query *query,
                           const struct request *request)
{
    GArray *sheet = sheet_new();
    struct event_list *list = list_for(desk, query, request);
    if (!list || request->first >= event_list_length(list))
        return sheet;
    if (!desk->cache)
        desk->cache = event_cache_new(model_recording(desk->model));
    struct event event;
    if (event_cache_get(desk->cache, event_list_locator(list, request->first), &event)) {
        add_fields(sheet, &event, request->width);
        g_autoptr(GArray) lines = stack_lines(desk->model, event_stack(&event), 0);
        if (lines->len > 0)
            sheet_add_field(sheet, "Stack Trace", "", request->width);
        sheet_add_stack(sheet, lines, request->folded);
    }
    return sheet;
}

/* The number of the first row that matches, starting at `first` and wrapping around; or NULL. */
static void *find_match(struct desk *desk, const struct query *query, const struct request *request)
{
    struct event_list *list = list_for(desk, query, request);
    size_t total = list ? event_list_length(list) : 0, batch_first = 0;
    struct search wanted = {request->texts[0], request->backward, .from_cursor = true};
    struct table *batch = NULL;
    size_t *found = NULL;
    query->progress->total_bytes = total;
    for (size_t step = 0; step < total && !found && !query->progress->cancelled; step++) {
        size_t row = search_row(wanted, request->first, total, step);
        if (!batch || row / SEARCH_BATCH != batch_first / SEARCH_BATCH) {
            g_clear_pointer(&batch, table_free);
            batch_first = row - row % SEARCH_BATCH;
            batch = event_list_page(list, batch_first, SEARCH_BATCH);
            query->progress->done_bytes = step;
        }
        if (grid_row_matches(batch, row - batch_first, wanted.pattern))
            found = g_memdup2(&row, sizeof row);
    }
    g_clear_pointer(&batch, table_free);
    return found;
}

static const struct work window_work = {build_window, free_window, URGENCY_ESSENTIAL,
                                        .shows_former = true};
static const struct work details_work = {build_details, sheet_free, URGENCY_DETAIL};
static const struct work match_work = {find_match, g_free, URGENCY_ESSENTIAL};

static struct request request_for(const struct events_page *page, const struct work *work,
                                  size_t first)
{
    struct request request = session_request(page->session, work, page->scope);
    request.sort_column = page->grid.sort_column;
    request.descending = page->grid.descending;
    request.first = first;
    return request;
}

static void follow_search(struct events_page *page)
{
    struct session *session = page->session;
    page->search_request.texts = (const char *[]){session->search, NULL};
    const size_t *row = worker_ask(session->worker, &page->match, page->search_request);
    if (!answer_is_current(&page->match))
        return;
    page->searching = false;
    if (row)
        page->grid.list.cursor = *row;
    else
        session_say(session, true, "No event's row holds \"%s\"", session->search);
}

static const struct window *ask_window(struct events_page *page, int height)
{
    /* The window moves a screenful at a time and covers the rows on either side of the cursor's,
     * so that most moves find their rows already there. */
    size_t rows = MAX(height, 1), block = page->grid.list.cursor / rows;
    struct request request = request_for(page, &window_work, (MAX(block, 1) - 1) * rows);
    request.count = 3 * rows;
    return worker_ask(page->session->worker, &page->window, request);
}

static void draw_details(struct events_page *page, struct rect area, size_t total)
{
    size_t cursor = page->grid.list.cursor;
    g_autofree char *number = quantity_text(COLUMN_COUNT, (double)cursor + 1);
    g_autofree char *count = quantity_text(COLUMN_COUNT, (double)total);
    g_autofree char *title = g_strdup_printf("Event %s of %s", number, count);
    paint_heading(&area, title);
    area = rect_padded(rect_padded(area));
    struct request request = request_for(page, &details_work, cursor);
    request.width = area.width;
    request.folded = !page->unfolded;
    const GArray *sheet = worker_ask(page->session->worker, &page->details, request);
    if (sheet)
        sheet_draw(area, sheet, &page->scroll);
}

static void draw(void *state, struct rect area)
{
    struct events_page *page = state;
    if (page->searching && page->session->search)
        follow_search(page);
    int height = area.height / 2;
    const struct window *window = ask_window(page, height);
    if (!window)
        return;
    if (window->total == 0) {
        struct pen pen = pen_at(rect_padded(area), 1);
        pen_text(&pen, STYLE_FAINT, "No such events in this selection.");
        return;
    }
    bool cursor_was_outside = page->grid.list.cursor >= window->total;
    grid_place(&page->grid, rect_take_top(&area, (int)MIN(window->total + 1, (size_t)height)),
               window->total);
    if (cursor_was_outside)
        window = ask_window(page, height);
    grid_draw(&page->grid, window->table, window->first, 0);
    list_mark_cursor(&page->grid.list);
    draw_details(page, area, window->total);
}

static void sort_by(struct events_page *page, size_t column)
{
    const struct window *window = answer_value(&page->window);
    if (!window)
        return;
    grid_choose_sort(&page->grid, window->table, column);
    page->grid.list.cursor = 0;
}

static void take_sort_choice(void *owner, const char *title, size_t choice)
{
    struct events_page *page = owner;
    const struct window *window = answer_value(&page->window);
    sort_by(page, grid_menu_column(window->table, choice));
}

static bool handle(void *state, enum action action)
{
    struct events_page *page = state;
    const struct window *window = answer_value(&page->window);
    if (!window || window->total == 0)
        return false;
    switch (action) {
    case ACTION_OPEN:
        sheet_page_open(page->session, "Event",
                        request_for(page, &details_work, page->grid.list.cursor));
        return true;
    case ACTION_DIRECTION:
        tree_page_open(page->session, "Callers", page->scope);
        return true;
    case ACTION_SORT:
        page->session->dialog = grid_sort_menu(&page->grid, window->table, take_sort_choice, page);
        return true;
    case ACTION_REVERSE:
        page->grid.sort_column = MAX(page->grid.sort_column, 0);
        sort_by(page, page->grid.sort_column);
        return true;
    case ACTION_PANE_UP:
    case ACTION_PANE_DOWN:
        page->scroll += action == ACTION_PANE_UP ? -SCROLL_LINES : SCROLL_LINES;
        return true;
    case ACTION_LIBRARIES:
        page->unfolded = !page->unfolded;
        return true;
    case ACTION_BACK: {
        bool was_searching = page->searching;
        page->searching = false;
        return was_searching;
    }
    default:
        return grid_move(&page->grid, action);
    }
}

static enum action mouse(void *state, struct input input)
{
    struct events_page *page = state;
    const struct rect *rows = &page->grid.list.area;
    int column = grid_clicked_column(&page->grid, input);
    if (input.kind == INPUT_SCROLL && input.y >= rows->y + rows->height)
        return input.code < 0 ? ACTION_PANE_UP : ACTION_PANE_DOWN;
    if (column == GRID_UNSORTED)
        return list_mouse(&page->grid.list, input);
    sort_by(page, column);
    return ACTION_NONE;
}

static bool search(void *state, struct search wanted)
{
    struct events_page *page = state;
    const struct list *list = &page->grid.list;
    if (list->count == 0)
        return false;
    page->search_request =
        request_for(page, &match_work, search_row(wanted, list->cursor, list->count, 0));
    page->search_request.backward = wanted.backward;
    page->searching = true;
    return true;
}

static const struct hint *hints(const void *state)
{
    static const struct hint keys[] = {{ACTION_OPEN, "whole event"},
                                       {ACTION_SORT, "sort"},
                                       {ACTION_FILTER, "filter"},
                                       {ACTION_SEARCH, "search"},
                                       {ACTION_RIGHT, "more columns"},
                                       {ACTION_DIRECTION, "callers"},
                                       {0}};
    return keys;
}

static void free_page(void *state)
{
    struct events_page *page = state;
    answer_clear(&page->window);
    answer_clear(&page->details);
    answer_clear(&page->match);
    g_free(page);
}

void events_page_open(struct session *session, const char *title, struct scope scope)
{
    static const struct page_ops ops = {draw, handle, mouse, search, hints, free_page};
    struct events_page *page = g_new(struct events_page, 1);
    *page = (struct events_page){session, scope, GRID_START};
    session_push(session, &ops, page, title);
}
