/* Aligned columns. On a terminal, names are shortened and sentences wrapped to fit it; into a pipe,
 * nothing is left out. */
#include "analysis/units.h"
#include "output/fit.h"
#include "output/renderer.h"
#include "reader/safe_text.h"

#include <string.h>
#include <sys/ioctl.h>

enum {
    GAP = 2,
    MIN_TEXT_COLUMNS = 10,
    MAX_PADDED_COLUMNS = 120, /* one huge cell must not push every other row off the screen */
    PROSE_COLUMNS = 100,
    MAX_CELL_LINES = 4,
};

struct page {
    int columns;    /* of the terminal; 0 if there is none */
    GArray *widths; /* of this table's columns; -1 for one that is left out */
    bool started;
};

/* Charts fall back on ASCII where the locale has no blocks. */
static void append_text(GString *line, const char *text)
{
    if (fit_has_unicode() || !strstr(text, "\xe2\x96")) {
        g_string_append(line, text);
        return;
    }
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_block = character >= 0x2581 && character <= 0x2588;
        g_string_append_unichar(line,
                                is_block ? (gunichar) "._-=+*#@"[character - 0x2581] : character);
    }
}

static void end_line(struct output *output)
{
    GString *line = output->line;
    while (line->len && line->str[line->len - 1] == ' ')
        g_string_truncate(line, line->len - 1);
    g_string_append_c(line, '\n');
    output_flush(output);
}

static void start_block(struct output *output)
{
    struct page *page = output->state;
    if (page->started)
        end_line(output);
    page->started = true;
}

static void write_prose(struct output *output, const char *text)
{
    const struct page *page = output->state;
    g_autofree char *safe = safe_text(text);
    g_auto(GStrv) lines =
        page->columns ? fit_wrap(safe, MIN(page->columns, PROSE_COLUMNS), INT_MAX) : NULL;
    for (char **line = lines ? lines : (char *[]){safe, NULL}; *line; line++) {
        g_string_append(output->line, *line);
        end_line(output);
    }
}

static void begin(struct output *output)
{
    struct winsize size = {0};
    struct page *page = output->state = g_new0(struct page, 1);
    page->columns = ioctl(fileno(output->out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    page->widths = g_array_new(false, true, sizeof(int));
    if (output->report->headline) {
        start_block(output);
        write_prose(output, output->report->headline);
    }
}

static int *width_of(const struct page *page, size_t column)
{
    return &g_array_index(page->widths, int, column);
}

static int excess_columns(const struct page *page)
{
    int total = -GAP;
    for (guint i = 0; i < page->widths->len; i++)
        total += *width_of(page, i) < 0 ? 0 : *width_of(page, i) + GAP;
    return page->columns ? total - page->columns : 0;
}

/* Narrows the column that is furthest above its floor, until the table fits or none is. */
static void narrow(struct page *page, const int *floors)
{
    for (int excess = excess_columns(page); excess > 0; excess--) {
        int *widest = NULL;
        for (guint i = 0; i < page->widths->len; i++)
            if (*width_of(page, i) > floors[i] && (!widest || *width_of(page, i) > *widest))
                widest = width_of(page, i);
        if (!widest)
            return;
        --*widest;
    }
}

static void share_spare_columns(struct page *page, const int *full_widths)
{
    for (guint i = 0; i < page->widths->len; i++)
        if (*width_of(page, i) >= 0 && excess_columns(page) < 0)
            *width_of(page, i) = MIN(full_widths[i], *width_of(page, i) - excess_columns(page));
}

static void measure(struct output *output, const struct table *table, size_t count)
{
    struct page *page = output->state;
    g_autofree int *short_widths = g_new0(int, table->column_count);
    g_autofree int *least_widths = g_new0(int, table->column_count);
    g_autoptr(GString) text = g_string_new(NULL);
    g_array_set_size(page->widths, table->column_count);
    for (size_t column = 0; column < table->column_count; column++) {
        int *width = width_of(page, column);
        if (!output_shows_column(output, table, column))
            *width = -1;
        short_widths[column] = least_widths[column] = *width;
        if (*width < 0)
            continue;
        short_widths[column] = fit_width(table->columns[column].title);
        *width = MAX(*width, short_widths[column]);
        for (size_t i = 0; i < count; i++) {
            output_cell(output, g_string_truncate(text, 0), table, table_row(table, i), column);
            int needed = fit_width(text->str);
            *width = MAX(*width, page->columns ? needed : MIN(needed, MAX_PADDED_COLUMNS));
            g_autofree char *shorter = page->columns ? fit_packages(text->str, 0) : NULL;
            short_widths[column] = MAX(short_widths[column], shorter ? fit_width(shorter) : 0);
        }
        bool is_text = column_is_text(&table->columns[column]);
        least_widths[column] = is_text ? MIN(*width, MIN_TEXT_COLUMNS) : *width;
        if (table->columns[column].kind != COLUMN_CODE)
            short_widths[column] = is_text ? MIN(*width, 3 * MIN_TEXT_COLUMNS) : *width;
    }
    g_autofree int *full_widths = g_memdup2(page->widths->data, table->column_count * sizeof(int));
    /* Packages and long sentences give way first, then the columns that matter least. */
    narrow(page, short_widths);
    for (size_t column = table->column_count; column-- > 0 && excess_columns(page) > 0;) {
        int *width = width_of(page, column), left = *width - excess_columns(page);
        if (table->columns[column].optional)
            *width = left >= least_widths[column] ? left : -1;
    }
    share_spare_columns(page, full_widths);
    narrow(page, least_widths);
}

/* Threads of a pool differ at the end of their names. */
static char *cut_middle(const char *name, int width)
{
    const char *tail = name + strlen(name);
    while (tail > name && fit_width(tail) < width / 2)
        tail = g_utf8_prev_char(tail);
    g_autofree char *head = fit_cut(name, width - fit_width(tail));
    return g_strconcat(head, tail, NULL);
}

/* The lines of one cell. Only sentences take several. */
static char **fit_cell(const struct page *page, const struct column *column, const char *text,
                       int width)
{
    bool fits = !page->columns || fit_width(text) <= width;
    if (!fits && column->wraps)
        return fit_wrap(text, width, MAX_CELL_LINES);
    char **lines = g_new0(char *, 2);
    if (fits)
        lines[0] = g_strdup(text);
    else if (column->kind == COLUMN_CODE)
        lines[0] = fit_frame(text, width);
    else
        lines[0] =
            strcasestr(column->key, "thread") ? cut_middle(text, width) : fit_names(text, width);
    return lines;
}

/* The titles, if `row` is NULL. */
static void write_row(struct output *output, const struct table *table, const struct row *row)
{
    const struct page *page = output->state;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GString) text = g_string_new(NULL);
    guint height = 1;
    for (size_t column = 0; column < table->column_count; column++) {
        g_string_truncate(text, 0);
        if (row)
            output_cell(output, text, table, row, column);
        else
            safe_text_append(text, table->columns[column].title, -1);
        char **lines = fit_cell(page, &table->columns[column], text->str, *width_of(page, column));
        g_ptr_array_add(cells, lines);
        height = MAX(height, *width_of(page, column) < 0 ? 0 : g_strv_length(lines));
    }
    for (guint line = 0; line < height; line++) {
        for (size_t column = 0; column < table->column_count; column++) {
            char **lines = cells->pdata[column];
            const char *part = line < g_strv_length(lines) ? lines[line] : "";
            int padding = MAX(*width_of(page, column) - fit_width(part), 0);
            bool left = column_is_text(&table->columns[column]);
            if (*width_of(page, column) < 0)
                continue;
            g_string_append_printf(output->line, "%*s", left ? 0 : padding, "");
            append_text(output->line, part);
            g_string_append_printf(output->line, "%*s", (left ? padding : 0) + GAP, "");
        }
        end_line(output);
    }
}

static void rows(struct output *output, const struct table *table, size_t count)
{
    if (count == 0)
        return;
    measure(output, table, count);
    if (output->rows_written == 0) {
        start_block(output);
        if (table->title)
            write_prose(output, table->title);
        write_row(output, table, NULL);
    }
    for (size_t i = 0; i < count; i++)
        write_row(output, table, table_row(table, i));
}

static void end_table(struct output *output, const struct table *table, size_t rows_left_out)
{
    struct page *page = output->state;
    g_array_set_size(page->widths, 0);
    if (output->rows_written == 0 && table->if_empty) {
        start_block(output);
        write_prose(output, table->if_empty);
    }
    if (rows_left_out) {
        g_string_printf(output->line, "and %s more%s", as_count((double)rows_left_out).text,
                        output->table_index == 0 ? "; --limit 0 shows all" : "");
        end_line(output);
    }
}

static void end(struct output *output)
{
    struct page *page = output->state;
    const GPtrArray *notes = output->report->notes;
    if (notes->len)
        start_block(output);
    for (guint i = 0; i < notes->len; i++)
        write_prose(output, notes->pdata[i]);
    g_array_unref(page->widths);
    g_free(page);
}

const struct renderer text_renderer = {begin, rows, end_table, end};
