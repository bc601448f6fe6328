#include "output/renderer.h"
#include "reader/safe_text.h"

#include <math.h>
#include <string.h>

enum { SCREENFUL = 25 };

const char *const format_names[] = {"text", "markdown", "csv", "json", NULL};

static const struct renderer *const renderers[] = {
    [FORMAT_TEXT] = &text_renderer,
    [FORMAT_MARKDOWN] = &markdown_renderer,
    [FORMAT_CSV] = &csv_renderer,
    [FORMAT_JSON] = &json_renderer,
};

size_t output_default_limit(enum format format)
{
    return format == FORMAT_CSV || format == FORMAT_JSON ? LIMIT_NONE : SCREENFUL;
}

/* A limit is meant for the main table. It can lengthen the others, but not shorten them. */
static size_t rows_to_write(const struct table *table, bool is_main, enum format format,
                            size_t limit)
{
    size_t usual = output_default_limit(format);
    if (usual != LIMIT_NONE && table->shown_rows)
        usual = table->shown_rows;
    if (limit == LIMIT_DEFAULT || !is_main)
        limit = MAX(limit, usual);
    return MIN(limit, table->rows->len);
}

static void render(FILE *out, enum format format, const struct report *report, size_t limit,
                   page_source *next, void *context)
{
    const struct renderer *renderer = renderers[format];
    struct output output = {out, report, g_string_new(NULL), g_string_new(NULL), next != NULL};
    renderer->begin(&output);
    for (; output.table_index < report->tables->len; output.table_index++) {
        const struct table *table = report_table(report, output.table_index);
        size_t count = rows_to_write(table, output.table_index == 0, format, limit);
        output.rows_written = 0;
        renderer->rows(&output, table, count);
        output.rows_written = count;
        for (struct table *page;
             next && output.table_index == 0 && !ferror(out) && (page = next(context));) {
            renderer->rows(&output, page, page->rows->len);
            output.rows_written += page->rows->len;
            table_free(page);
        }
        renderer->end_table(&output, table, table->rows->len - count);
    }
    renderer->end(&output);
    output_flush(&output);
    g_string_free(output.line, true);
    g_string_free(output.scratch, true);
}

void output_report(FILE *out, enum format format, const struct report *report, size_t limit)
{
    render(out, format, report, limit, NULL, NULL);
}

void output_pages(FILE *out, enum format format, const struct report *report, page_source *next,
                  void *context)
{
    render(out, format, report, LIMIT_NONE, next, context);
}

void output_flush(struct output *output)
{
    fwrite(output->line->str, 1, output->line->len, output->out);
    g_string_truncate(output->line, 0);
}

void output_cell(struct output *output, GString *out, const struct table *table,
                 const struct row *row, size_t column)
{
    if (row->indent && table->columns[column].kind == COLUMN_CODE)
        g_string_append_printf(out, "%*s", (int)row->indent * 2, row->starts_branch ? "+ " : "");
    cell_format(g_string_truncate(output->scratch, 0), &table->columns[column],
                &row->cells[column]);
    safe_text_append(out, output->scratch->str, (gssize)output->scratch->len);
}

void output_number(GString *out, const struct cell *cell)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double size = fabs(cell->number);
    /* A 64-bit id is too long for a double, and has kept its digits as text. */
    if (size >= 0x1p53 && cell->text &&
        strspn(cell->text + 1, "0123456789") == strlen(cell->text + 1))
        g_string_append(out, cell->text);
    else if (size < 0x1p63 && cell->number == rint(cell->number))
        g_string_append_len(out, digits,
                            g_snprintf(digits, sizeof digits, "%lld", (long long)cell->number));
    else
        g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.9g", cell->number));
}

bool output_shows_column(const struct output *output, const struct table *table, size_t column)
{
    if (table->columns[column].data_only || output->paged)
        return !table->columns[column].data_only;
    for (guint i = 0; i < table->rows->len; i++)
        if (table_row(table, i)->cells[column].present)
            return true;
    return false;
}
