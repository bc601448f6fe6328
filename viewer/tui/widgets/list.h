/* The cursor and scroll position of a list of any length. */
#ifndef TUI_LIST_H
#define TUI_LIST_H

#include "tui/keys.h"
#include "tui/terminal/paint.h"

struct list {
    size_t count, cursor, top;
    struct rect area; /* where it was last drawn */
};

/* Says where `count` rows are about to be drawn, and scrolls the cursor into view. Draws a
 * scroll bar in the last column if they do not all fit. */
void list_place(struct list *list, struct rect area, size_t count);

/* One past the last row in view. */
size_t list_end(const struct list *list);

/* A pen for `row`, after the column for the pointer and before that for the scroll bar. */
struct pen list_pen(const struct list *list, size_t row);

/* Highlights the cursor's row, once it is drawn. */
void list_mark_cursor(const struct list *list);

/* Returns whether `action` is a move up or down. */
bool list_move(struct list *list, enum action action);

/* Moves the cursor by click or wheel. A click on the cursor's own row gives ACTION_OPEN. */
enum action list_mouse(struct list *list, struct input input);

/* Whether `text` holds `pattern`, in either case. Nothing holds a NULL pattern. */
bool search_matches(const char *text, const char *pattern);

struct search {
    const char *pattern;
    bool backward;
    bool from_cursor; /* the row under the cursor may be the answer */
};

/* The row to look at in step `step` of a search through `count` rows, which wraps around. */
size_t search_row(struct search search, size_t cursor, size_t count, size_t step);

typedef bool list_row_matches(const void *rows, size_t row, const char *pattern);

/* Moves to the next row that matches, and returns whether there is one. */
bool list_search(struct list *list, struct search search, list_row_matches *matches,
                 const void *rows);

#endif
