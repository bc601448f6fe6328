#include "tui/widgets/list.h"

#include <string.h>

enum { WHEEL_ROWS = 3 };

static void move_by(struct list *list, ptrdiff_t rows)
{
    ptrdiff_t target = MIN((ptrdiff_t)list->cursor + rows, (ptrdiff_t)list->count - 1);
    list->cursor = MAX(target, 0);
}

static void draw_scroll_bar(const struct list *list)
{
    struct rect area = list->area;
    struct rect bar = rect_take_right(&area, 1);
    size_t height = bar.height;
    size_t length = MAX(1, height * height / list->count);
    size_t start = list->top * (height - length) / (list->count - height);
    for (size_t row = start; row < start + length; row++)
        pen_fill(pen_at(bar, (int)row), STYLE_RULE, theme_glyph(GLYPH_THUMB));
}

void list_place(struct list *list, struct rect area, size_t count)
{
    list->area = area;
    list->count = count;
    move_by(list, 0);
    size_t height = MAX(area.height, 1);
    list->top = MIN(list->top, MIN(list->cursor, count - MIN(count, height)));
    if (list->cursor >= list->top + height)
        list->top = list->cursor - height + 1;
    if (count > height)
        draw_scroll_bar(list);
}

size_t list_end(const struct list *list)
{
    return MIN(list->count, list->top + list->area.height);
}

struct pen list_pen(const struct list *list, size_t row)
{
    struct pen pen = pen_at(rect_padded(list->area), (int)(row - list->top));
    pen_skip(&pen, 1);
    return pen;
}

void list_mark_cursor(const struct list *list)
{
    if (list->cursor >= list_end(list))
        return;
    struct pen pen = pen_at(list->area, (int)(list->cursor - list->top));
    pen_text(&pen, STYLE_PLAIN, theme_glyph(GLYPH_POINTER));
    theme_restyle(list->area.x, pen.y, list->area.width - 1, STYLE_CURSOR);
}

bool list_move(struct list *list, enum action action)
{
    ptrdiff_t page = MAX(list->area.height - 1, 1);
    switch (action) {
    case ACTION_UP:
        move_by(list, -1);
        return true;
    case ACTION_DOWN:
        move_by(list, 1);
        return true;
    case ACTION_PAGE_UP:
        list->top -= MIN(list->top, (size_t)page);
        move_by(list, -page);
        return true;
    case ACTION_PAGE_DOWN:
        list->top += page;
        move_by(list, page);
        return true;
    case ACTION_FIRST:
        list->cursor = 0;
        return true;
    case ACTION_LAST:
        move_by(list, (ptrdiff_t)list->count);
        return true;
    default:
        return false;
    }
}

enum action list_mouse(struct list *list, struct input input)
{
    if (input.kind == INPUT_SCROLL)
        move_by(list, input.code * WHEEL_ROWS);
    if (input.kind == INPUT_SCROLL || !rect_contains(list->area, input.x, input.y))
        return ACTION_NONE;
    size_t row = list->top + (input.y - list->area.y);
    if (row == list->cursor && input.kind == INPUT_PRESS)
        return ACTION_OPEN;
    if (row < list->count)
        list->cursor = row;
    return ACTION_NONE;
}

bool search_matches(const char *text, const char *pattern)
{
    return text && pattern && strcasestr(text, pattern);
}

size_t search_row(struct search search, size_t cursor, size_t count, size_t step)
{
    size_t distance = search.from_cursor ? step : step + 1;
    return (cursor + (search.backward ? count - distance : distance)) % count;
}

bool list_search(struct list *list, struct search search, list_row_matches *matches,
                 const void *rows)
{
    for (size_t step = 0; step < list->count; step++) {
        size_t row = search_row(search, list->cursor, list->count, step);
        if (matches(rows, row, search.pattern)) {
            list->cursor = row;
            return true;
        }
    }
    return false;
}
