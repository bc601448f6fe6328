#include "analysis/table.h"

#include "analysis/fact.h"
#include "analysis/units.h"

#include <stdarg.h>
#include <string.h>

void cell_format(GString *out, const struct column *column, const struct cell *cell)
{
    static struct figure (*const formats[])(double) = {
        [COLUMN_COUNT] = as_count, [COLUMN_DURATION] = as_duration, [COLUMN_TIME] = as_time,
        [COLUMN_BYTES] = as_bytes, [COLUMN_SHARE] = as_share,
    };
    if (!cell->present)
        return;
    if (cell->at_least)
        g_string_append(out, "at least ");
    g_string_append(out, cell->text ? cell->text : formats[column->kind](cell->number).text);
}

struct order {
    size_t column;
    bool text, descending;
};

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct order *order = context;
    const struct cell *a = &(*(struct row *const *)left)->cells[order->column];
    const struct cell *b = &(*(struct row *const *)right)->cells[order->column];
    if (!a->present || !b->present)
        return b->present - a->present;
    int sign = order->text ? strcmp(a->text, b->text) : COMPARE(a->number, b->number);
    return order->descending ? -sign : sign;
}

void table_sort(struct table *table, size_t column, bool descending)
{
    struct order order = {column, column_is_text(&table->columns[column]), descending};
    g_ptr_array_sort_with_data(table->rows, compare_rows, &order);
}

struct table *table_new(const char *key, const char *title, const struct column *columns,
                        size_t column_count)
{
    struct table *table = g_new(struct table, 1);
    GStringChunk *strings = g_string_chunk_new(4096);
    *table = (struct table){
        .key = g_string_chunk_insert(strings, key),
        .title = title ? g_string_chunk_insert(strings, title) : NULL,
        .columns = g_new(struct column, column_count),
        .column_count = column_count,
        .rows = g_ptr_array_new_with_free_func(g_free),
        .strings = strings,
    };
    for (size_t i = 0; i < column_count; i++) {
        table->columns[i] = columns[i];
        table->columns[i].key = g_string_chunk_insert(strings, columns[i].key);
        table->columns[i].title = g_string_chunk_insert(strings, columns[i].title);
    }
    return table;
}

void table_free(struct table *table)
{
    if (!table)
        return;
    g_string_chunk_free(table->strings);
    g_ptr_array_unref(table->rows);
    g_free(table->columns);
    g_free(table);
}

struct row *table_add_row(struct table *table)
{
    struct row *row = g_malloc0(sizeof *row + table->column_count * sizeof(struct cell));
    g_ptr_array_add(table->rows, row);
    return row;
}

const char *table_printf(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(table->strings, text);
}

struct cell table_text(struct table *table, const char *text)
{
    if (!text)
        return (struct cell){0};
    return (struct cell){.text = g_string_chunk_insert(table->strings, text), .present = true};
}

void table_drop_empty_column(struct table *table, const char *key)
{
    size_t column = table_column(table, key);
    for (guint i = 0; i < table->rows->len; i++)
        if (table_row(table, i)->cells[column].present)
            return;
    size_t after = --table->column_count - column;
    memmove(&table->columns[column], &table->columns[column + 1], after * sizeof(struct column));
    for (guint i = 0; i < table->rows->len; i++) {
        struct cell *cell = &table_row(table, i)->cells[column];
        memmove(cell, cell + 1, after * sizeof *cell);
    }
}

size_t table_column(const struct table *table, const char *key)
{
    size_t column = 0;
    while (column < table->column_count && strcmp(table->columns[column].key, key) != 0)
        column++;
    return column;
}

const struct cell *table_cell(const struct table *table, const struct row *row, const char *key)
{
    static const struct cell absent;
    size_t column = table_column(table, key);
    return column < table->column_count ? &row->cells[column] : &absent;
}

static void free_table(void *table)
{
    table_free(table);
}

struct report *report_new(void)
{
    struct report *report = g_new0(struct report, 1);
    report->notes = g_ptr_array_new_with_free_func(g_free);
    report->tables = g_ptr_array_new_with_free_func(free_table);
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    g_ptr_array_unref(report->tables);
    g_ptr_array_unref(report->notes);
    g_free(report->headline);
    g_free(report);
}

struct table *report_add_table(struct report *report, const char *key, const char *title,
                               const struct column *columns, size_t column_count)
{
    struct table *table = table_new(key, title, columns, column_count);
    g_ptr_array_add(report->tables, table);
    return table;
}

void report_note(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_ptr_array_find_with_equal_func(report->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(report->notes, note);
}

void report_adopt(struct report *report, struct report *other, size_t max_rows)
{
    struct table *table = g_ptr_array_steal_index(other->tables, 0);
    if (table->rows->len > 0) {
        table->title = table_printf(table, "%s", other->headline);
        table->shown_rows = max_rows;
        g_ptr_array_add(report->tables, table);
        for (guint i = 0; i < other->notes->len; i++)
            report_note(report, "%s", (char *)g_ptr_array_index(other->notes, i));
    } else {
        table_free(table);
    }
    report_free(other);
}
