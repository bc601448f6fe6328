/* RFC 4180 CSV of a report's main table. Numbers are in full, in the unit that ends their key. */
#include "output/renderer.h"
#include "reader/safe_text.h"

#include <string.h>

/* A spreadsheet would run a cell that starts with one of these, even after spaces. */
static bool looks_like_formula(const char *text)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text += strspn(text, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(text, starts[i]))
            return true;
    return false;
}

static void append_text(struct output *output, const char *text)
{
    GString *safe = g_string_truncate(output->scratch, 0);
    safe_text_append(safe, text, -1);
    /* Where the separator is a semicolon, what follows one starts a cell too. */
    const char *at = safe->str;
    do {
        gssize offset = at - safe->str + (*at == ';');
        if (looks_like_formula(safe->str + offset + strspn(safe->str + offset, "\"")))
            g_string_insert_c(safe, offset, '\'');
        at = strchr(safe->str + offset, ';');
    } while (at);
    if (!strpbrk(safe->str, ",\";")) {
        g_string_append_len(output->line, safe->str, (gssize)safe->len);
        return;
    }
    g_string_replace(safe, "\"", "\"\"", 0);
    g_string_append_printf(output->line, "\"%s\"", safe->str);
}

static bool has_lower_bounds(const struct table *table, size_t column)
{
    for (guint i = 0; i < table->rows->len; i++)
        if (table_row(table, i)->cells[column].at_least)
            return true;
    return false;
}

/* A lower bound stays a number, and is marked in a column of its own after all the others. */
static void begin(struct output *output)
{
    const struct table *table = report_table(output->report, 0);
    bool *bounded = output->state = g_new0(bool, table->column_count);
    for (size_t column = 0; column < table->column_count; column++) {
        g_string_append(output->line, column ? "," : "");
        append_text(output, table->columns[column].key);
    }
    for (size_t column = 0; column < table->column_count; column++) {
        bounded[column] = has_lower_bounds(table, column);
        if (bounded[column])
            g_string_append_printf(output->line, ",%s_at_least", table->columns[column].key);
    }
    g_string_append_c(output->line, '\n');
}

static void rows(struct output *output, const struct table *table, size_t count)
{
    const bool *bounded = output->state;
    for (size_t i = 0; i < count && output->table_index == 0; i++) {
        const struct cell *cells = table_row(table, i)->cells;
        for (size_t column = 0; column < table->column_count; column++) {
            if (column)
                g_string_append_c(output->line, ',');
            if (cells[column].present && column_is_text(&table->columns[column]))
                append_text(output, cells[column].text);
            else if (cells[column].present)
                output_number(output->line, &cells[column]);
        }
        for (size_t column = 0; column < table->column_count; column++)
            if (bounded[column])
                g_string_append(output->line, cells[column].at_least ? ",true" : ",false");
        g_string_append_c(output->line, '\n');
        output_flush(output);
    }
}

static void end_table(struct output *output, const struct table *table, size_t rows_left_out)
{
}

static void end(struct output *output)
{
    for (guint i = 0; i < output->report->notes->len; i++) {
        g_autofree char *note = safe_text(output->report->notes->pdata[i]);
        fprintf(stderr, "jfrtui: %s\n", note);
    }
    g_free(output->state);
}

const struct renderer csv_renderer = {begin, rows, end_table, end};
