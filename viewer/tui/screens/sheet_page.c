/* One stack or one event, given the whole screen. */
#include "tui/screens/pages.h"

#include "tui/widgets/sheet.h"

struct sheet_page {
    struct session *session;
    struct request request;
    struct answer sheet;
    struct list list;
};

static void *build_stack(struct desk *desk, const struct query *query,
                         const struct request *request)
{
    GArray *sheet = sheet_new();
    g_autoptr(GArray) lines = stack_lines(desk->model, request->stack, request->thrown_class);
    sheet_add_stack(sheet, lines, request->folded);
    return sheet;
}

const struct work stack_work = {build_stack, sheet_free, URGENCY_ESSENTIAL, .timeless = true};

static void draw(void *state, struct rect area)
{
    struct sheet_page *page = state;
    page->request.width = area.width - 3;
    const GArray *sheet = worker_ask(page->session->worker, &page->sheet, page->request);
    if (!sheet)
        return;
    list_place(&page->list, area, sheet->len);
    for (size_t row = page->list.top; row < list_end(&page->list); row++)
        sheet_draw_line(list_pen(&page->list, row), &g_array_index(sheet, struct sheet_line, row));
    list_mark_cursor(&page->list);
}

static bool handle(void *state, enum action action)
{
    struct sheet_page *page = state;
    if (action != ACTION_LIBRARIES)
        return list_move(&page->list, action);
    page->request.folded = !page->request.folded;
    return true;
}

static enum action mouse(void *state, struct input input)
{
    return list_mouse(&((struct sheet_page *)state)->list, input);
}

static bool line_matches(const void *rows, size_t row, const char *pattern)
{
    const GArray *sheet = rows;
    if (!sheet || row >= sheet->len)
        return false;
    const struct sheet_line *line = &g_array_index(sheet, struct sheet_line, row);
    return search_matches(line->text, pattern) || search_matches(line->label, pattern);
}

static bool search(void *state, struct search wanted)
{
    struct sheet_page *page = state;
    return list_search(&page->list, wanted, line_matches, answer_value(&page->sheet));
}

static const struct hint *hints(const void *state)
{
    static const struct hint keys[] = {
        {ACTION_LIBRARIES, "libraries"}, {ACTION_SEARCH, "search"}, {0}};
    return keys;
}

static void free_page(void *state)
{
    answer_clear(&((struct sheet_page *)state)->sheet);
    g_free(state);
}

void sheet_page_open(struct session *session, const char *title, struct request request)
{
    static const struct page_ops ops = {draw, handle, mouse, search, hints, free_page};
    struct sheet_page *page = g_new(struct sheet_page, 1);
    *page = (struct sheet_page){session, request};
    page->request.folded = false;
    session_push(session, &ops, page, title);
}
