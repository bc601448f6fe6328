/* Shows a table: fits its columns to the width, and scrolls down and sideways. */
#ifndef TUI_GRID_H
#define TUI_GRID_H

#include "analysis/table.h"
#include "tui/widgets/dialog.h"

enum { GRID_MOST_COLUMNS = 40, GRID_UNSORTED = -1 };

struct grid {
    struct list list;
    int sort_column;
    bool descending;
    size_t first_column;
    /* A column only ever widens, so that scrolling does not shake the table. */
    int wanted[GRID_MOST_COLUMNS];
    int needed[GRID_MOST_COLUMNS]; /* without packages */
    /* As last drawn: the columns meant for a person, from first_column on. */
    size_t columns[GRID_MOST_COLUMNS];
    int widths[GRID_MOST_COLUMNS];
    size_t column_count, shown_count;
    struct rect spare; /* beside the rows, what no column needs */
};

#define GRID_START ((struct grid){.sort_column = GRID_UNSORTED})

/* Says that `row_count` rows are about to be drawn in `area`, whose first line holds the titles. */
void grid_place(struct grid *grid, struct rect area, size_t row_count);

/* `table` holds the rows from number `first_row` on. At least `reserved` columns stay spare.
 * Follow with list_mark_cursor(). */
void grid_draw(struct grid *grid, const struct table *table, size_t first_row, int reserved);

/* Forgets the widths, for another table. */
void grid_reset_columns(struct grid *grid);

/* Moves, sideways too. Returns whether `action` is a move. */
bool grid_move(struct grid *grid, enum action action);

/* The column whose title was clicked, or GRID_UNSORTED. */
int grid_clicked_column(const struct grid *grid, struct input input);

/* Numbers start with the largest, texts and times with the first; choosing again reverses. */
void grid_choose_sort(struct grid *grid, const struct table *table, size_t column);

/* The column for a choice from grid_sort_menu(). */
size_t grid_menu_column(const struct table *table, size_t choice);

/* A menu of the columns. */
struct dialog *grid_sort_menu(const struct grid *grid, const struct table *table,
                              dialog_answer *answer, void *owner);

/* For list_search(), with a struct table. */
list_row_matches grid_row_matches;

/* The row's leading text, to name it by. Never NULL. */
const char *grid_row_name(const struct table *table, const struct row *row);

#endif
