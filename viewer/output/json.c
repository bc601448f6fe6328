/* One JSON object: the headline, the main table as "rows", the others under their keys, and the
 * notes. Numbers are in full, in the unit that ends their key. */
#include "output/renderer.h"

#include <string.h>
#include <yajl/yajl_gen.h>

/* yajl escapes the C0 controls only, and a terminal obeys the C1 ones too. */
static void append_output(void *line, const char *text, size_t length)
{
    const char *end = text + length;
    for (const char *c1; (c1 = memchr(text, '\xc2', end - text)) && c1 + 1 < end; text = c1 + 2) {
        g_string_append_len(line, text, c1 - text);
        if ((unsigned char)c1[1] < 0xa0)
            g_string_append_printf(line, "\\u%04X", (unsigned char)c1[1]);
        else
            g_string_append_len(line, c1, 2);
    }
    g_string_append_len(line, text, end - text);
}

/* A message may have been cut in the middle of a character. */
static void write_string(yajl_gen json, const char *text)
{
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    text = mended ? mended : text;
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

static void begin(struct output *output)
{
    yajl_gen json = output->state = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_config(json, yajl_gen_print_callback, append_output, output->line);
    yajl_gen_map_open(json);
    write_string(json, "headline");
    write_string(json, output->report->headline ? output->report->headline : "");
    write_string(json, "rows");
    yajl_gen_array_open(json);
}

static void write_cell(struct output *output, const struct column *column, const struct cell *cell)
{
    yajl_gen json = output->state;
    write_string(json, column->key);
    if (!cell->present) {
        yajl_gen_null(json);
    } else if (column_is_text(column)) {
        write_string(json, cell->text);
    } else {
        output_number(g_string_truncate(output->scratch, 0), cell);
        yajl_gen_number(json, output->scratch->str, output->scratch->len);
    }
    if (cell->at_least) {
        g_string_printf(output->scratch, "%s_at_least", column->key);
        write_string(json, output->scratch->str);
        yajl_gen_bool(json, true);
    }
}

static void rows(struct output *output, const struct table *table, size_t count)
{
    yajl_gen json = output->state;
    if (output->table_index > 0) {
        write_string(json, table->key);
        yajl_gen_array_open(json);
    }
    for (size_t i = 0; i < count; i++) {
        const struct row *row = table_row(table, i);
        yajl_gen_map_open(json);
        for (size_t column = 0; column < table->column_count; column++)
            write_cell(output, &table->columns[column], &row->cells[column]);
        if (row->explanation) {
            write_string(json, "explanation");
            write_string(json, row->explanation);
        }
        yajl_gen_map_close(json);
        output_flush(output);
    }
}

static void end_table(struct output *output, const struct table *table, size_t rows_left_out)
{
    yajl_gen_array_close(output->state);
}

static void end(struct output *output)
{
    yajl_gen json = output->state;
    write_string(json, "notes");
    yajl_gen_array_open(json);
    for (guint i = 0; i < output->report->notes->len; i++)
        write_string(json, output->report->notes->pdata[i]);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}

const struct renderer json_renderer = {begin, rows, end_table, end};
