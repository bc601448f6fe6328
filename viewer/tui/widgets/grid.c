#include "tui/widgets/grid.h"

#include "output/fit.h"

enum { GAP = 2, INDENT = 2, NARROWEST_TEXT = 12, WIDEST_TEXT = 120, NARROW_SCREEN = 100 };

void grid_place(struct grid *grid, struct rect area, size_t row_count)
{
    if (area.width != grid->list.area.width)
        grid_reset_columns(grid);
    rect_take_top(&area, 1);
    list_place(&grid->list, area, row_count);
}

void grid_reset_columns(struct grid *grid)
{
    memset(grid->wanted, 0, sizeof grid->wanted);
    memset(grid->needed, 0, sizeof grid->needed);
}

static const char *cell_text(GString *scratch, const struct table *table, const struct row *row,
                             size_t column)
{
    g_string_truncate(scratch, 0);
    size_t first_text = 0;
    while (first_text < column && !column_is_text(&table->columns[first_text]))
        first_text++;
    if (first_text == column && column_is_text(&table->columns[column]))
        g_string_append_printf(scratch, "%*s", (int)MIN(row->indent, WIDEST_TEXT) * INDENT, "");
    struct cell cell = row->cells[column];
    if (cell.at_least && cell.present)
        g_string_append(scratch, theme_glyph(GLYPH_AT_LEAST));
    cell.at_least = false;
    cell_format(scratch, &table->columns[column], &cell);
    return scratch->str;
}

size_t grid_menu_column(const struct table *table, size_t choice)
{
    size_t column = 0;
    while (column < table->column_count && (table->columns[column].data_only || choice-- > 0))
        column++;
    return column;
}

/* On a narrow screen the optional columns go last, where scrolling reaches them. */
static void list_columns(struct grid *grid, const struct table *table)
{
    bool narrow = grid->list.area.width < NARROW_SCREEN;
    size_t skipped = 0;
    grid->column_count = 0;
    for (int last = false; last <= true; last++) {
        for (size_t i = 0; i < table->column_count && grid->column_count < GRID_MOST_COLUMNS; i++) {
            const struct column *column = &table->columns[i];
            if (!column->data_only && last == (narrow && column->optional) &&
                skipped++ >= grid->first_column)
                grid->columns[grid->column_count++] = i;
        }
    }
    if (grid->column_count == 0 && grid->first_column > 0) {
        grid->first_column = 0;
        list_columns(grid, table);
    }
}

static char *title_of(const struct grid *grid, const struct table *table, size_t column)
{
    const char *arrow = theme_glyph(grid->descending ? GLYPH_DESCENDING : GLYPH_ASCENDING);
    return g_strconcat(table->columns[column].title, (int)column == grid->sort_column ? arrow : "",
                       NULL);
}

static void measure_text(struct grid *grid, size_t i, const char *text, int most_needed)
{
    g_autofree char *shortest = fit_packages(text, 0);
    int wanted = fit_width(text), needed = fit_width(shortest);
    grid->wanted[i] = MAX(grid->wanted[i], MIN(wanted, WIDEST_TEXT));
    grid->needed[i] = MAX(grid->needed[i], MIN(needed, most_needed));
}

static void measure(struct grid *grid, const struct table *table, size_t from, size_t to)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (size_t i = 0; i < grid->column_count; i++) {
        size_t column = grid->columns[i];
        g_autofree char *title = title_of(grid, table, column);
        measure_text(grid, i, title,
                     (int)column == grid->sort_column ? WIDEST_TEXT : NARROWEST_TEXT);
        for (size_t row = from; row < MIN(to, table->rows->len); row++)
            measure_text(grid, i, cell_text(scratch, table, table_row(table, row), column),
                         WIDEST_TEXT);
    }
}

/* Sets the widths of `count` columns, and returns their sum. Texts get what they need up to
 * `limit`; a limit past WIDEST_TEXT gives room for packages too. */
static int limit_widths(struct grid *grid, const struct table *table, size_t count, int limit)
{
    int total = -GAP;
    for (size_t i = 0; i < count; i++) {
        int width = limit <= WIDEST_TEXT
                        ? MIN(grid->needed[i], limit)
                        : MIN(grid->needed[i] + limit - WIDEST_TEXT, grid->wanted[i]);
        grid->widths[i] =
            column_is_text(&table->columns[grid->columns[i]]) ? width : MAX(width, grid->needed[i]);
        total += grid->widths[i] + GAP;
    }
    return total;
}

/* Packages give way first, then the widest texts. Columns that still do not fit are reached by
 * scrolling. */
static int fit_columns(struct grid *grid, const struct table *table, int room)
{
    size_t count = grid->column_count;
    int narrowest = MAX(NARROWEST_TEXT, room / 6);
    while (count > 1 && limit_widths(grid, table, count, narrowest) > room)
        count--;
    grid->shown_count = count;
    int limit = 2 * WIDEST_TEXT, total;
    while ((total = limit_widths(grid, table, count, limit)) > room && limit > 1)
        limit--;
    return total;
}

static void draw_cell(struct pen *line, const struct column *column, int width, enum style style,
                      const char *text)
{
    struct pen pen = pen_take(line, width);
    pen_skip(line, GAP);
    if (column->kind == COLUMN_CODE)
        pen_code(&pen, style, text);
    else if (column->kind == COLUMN_TEXT)
        pen_label(&pen, style, text);
    else
        pen_right(&pen, style, text);
}

static void draw_row(const struct grid *grid, const struct table *table, const struct row *row,
                     struct pen line, GString *scratch)
{
    for (size_t i = 0; i < grid->shown_count; i++) {
        const struct column *column = &table->columns[grid->columns[i]];
        const char *text = cell_text(scratch, table, row, grid->columns[i]);
        int width = grid->widths[i];
        /* A sentence runs on through empty cells. */
        while (column_is_text(column) && strchr(text, ' ') && i + 1 < grid->shown_count &&
               !row->cells[grid->columns[i + 1]].present)
            width += GAP + grid->widths[++i];
        draw_cell(&line, column, width, column->kind == COLUMN_SHARE ? STYLE_FAINT : STYLE_PLAIN,
                  text);
    }
}

static void draw_titles(const struct grid *grid, const struct table *table)
{
    struct rect area = grid->list.area;
    struct pen line = {area.x, area.y - 1, area.x + area.width};
    struct pen margin = pen_take(&line, 2);
    if (grid->first_column > 0)
        pen_text(&margin, STYLE_KEY, "<");
    if (grid->shown_count < grid->column_count)
        pen_right(&line, STYLE_KEY, ">");
    for (size_t i = 0; i < grid->shown_count; i++) {
        size_t index = grid->columns[i];
        bool sorted = (int)index == grid->sort_column;
        g_autofree char *title = title_of(grid, table, index);
        draw_cell(&line, &table->columns[index], grid->widths[i],
                  sorted ? STYLE_KEY : STYLE_COLUMNS, title);
    }
}

void grid_draw(struct grid *grid, const struct table *table, size_t first_row, int reserved)
{
    const struct list *list = &grid->list;
    list_columns(grid, table);
    size_t from = MAX(list->top, first_row), to = MIN(list_end(list), first_row + table->rows->len);

    measure(grid, table, from - first_row, MAX(to, from) - first_row);

    grid->spare = rect_padded(list->area);
    rect_take_left(&grid->spare, 1);
    rect_take_left(&grid->spare, fit_columns(grid, table, grid->spare.width - reserved) + GAP);
    draw_titles(grid, table);

    g_autoptr(GString) scratch = g_string_new(NULL);
    for (size_t row = from; row < to; row++)
        draw_row(grid, table, table_row(table, row - first_row), list_pen(list, row), scratch);
}

bool grid_move(struct grid *grid, enum action action)
{
    if (action == ACTION_LEFT && grid->first_column > 0)
        grid->first_column--;
    else if (action == ACTION_RIGHT && grid->shown_count < grid->column_count)
        grid->first_column++;
    else
        return list_move(&grid->list, action);
    grid_reset_columns(grid);
    return true;
}

int grid_clicked_column(const struct grid *grid, struct input input)
{
    if (input.kind != INPUT_PRESS || input.y != grid->list.area.y - 1)
        return GRID_UNSORTED;
    int end = grid->list.area.x + 1;
    for (size_t i = 0; i < grid->shown_count; i++)
        if (input.x < (end += grid->widths[i] + GAP))
            return (int)(grid->columns[i]);
    return GRID_UNSORTED;
}

void grid_choose_sort(struct grid *grid, const struct table *table, size_t column)
{
    if (column >= table->column_count)
        return;
    const struct column *chosen = &table->columns[column];
    grid->descending = (int)column == grid->sort_column
                           ? !grid->descending
                           : !column_is_text(chosen) && chosen->kind != COLUMN_TIME;
    grid->sort_column = (int)column;
}

struct dialog *grid_sort_menu(const struct grid *grid, const struct table *table,
                              dialog_answer *answer, void *owner)
{
    struct dialog *menu = dialog_new_menu("Sort by", answer, owner);
    for (size_t i = 0; i < table->column_count; i++) {
        bool current = (int)i == grid->sort_column;
        if (!table->columns[i].data_only)
            dialog_add_item(menu, table->columns[i].title, current ? "reverse" : "", current);
    }
    return menu;
}

bool grid_row_matches(const void *rows, size_t row, const char *pattern)
{
    const struct table *table = rows;
    if (row >= table->rows->len)
        return false;
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (size_t column = 0; column < table->column_count; column++)
        if (!table->columns[column].data_only &&
            search_matches(cell_text(scratch, table, table_row(table, row), column), pattern))
            return true;
    return false;
}

const char *grid_row_name(const struct table *table, const struct row *row)
{
    for (size_t column = 0; column < table->column_count; column++) {
        const char *text = row->cells[column].text;
        if (column_is_text(&table->columns[column]) && text && *text &&
            !table->columns[column].data_only)
            return text;
    }
    return "this row";
}
