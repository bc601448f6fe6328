/* GitHub's Markdown, for a bug report or a pull request. */
#include "analysis/units.h"
#include "output/renderer.h"
#include "reader/safe_text.h"

#include <string.h>

/* Text from a recording must not become markup, a link, a mention or a table's border. */
static void append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool inside_word =
            *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        bool starts_link = (*at == ':' && at[1] == '/') ||
                           (*at == '.' && at - text >= 3 && !g_ascii_strncasecmp(at - 3, "www", 3));
        if ((strchr("\\`*_[]<>|#~&$!", *at) && !inside_word) || starts_link)
            g_string_append_c(out, '\\');
        if (*at == ' ' && (at == text || at[-1] == ' ' || at[1] == ' '))
            g_string_append(out, "&nbsp;");
        else
            g_string_append_c(out, *at);
        if (*at == '@' || (*at == '#' && g_ascii_isdigit(at[1])))
            g_string_append(out, "<!---->");
    }
}

static void append_line(struct output *output, const char *before, const char *text,
                        const char *after)
{
    g_autofree char *safe = safe_text(text);
    append_escaped(g_string_append(output->line, before), safe);
    g_string_append(output->line, after);
}

static void begin(struct output *output)
{
    if (output->report->headline)
        append_line(output, "**", output->report->headline, "**\n\n");
}

static void write_header(struct output *output, const struct table *table, const bool *shown)
{
    if (table->title)
        append_line(output, "**", table->title, "**\n\n");
    for (size_t column = 0; column < table->column_count; column++)
        if (shown[column])
            append_line(output, "| ", table->columns[column].title, " ");
    g_string_append(output->line, "|\n");
    for (size_t column = 0; column < table->column_count; column++)
        if (shown[column])
            g_string_append(output->line,
                            column_is_text(&table->columns[column]) ? "|---" : "|--:");
    g_string_append(output->line, "|\n");
}

static void rows(struct output *output, const struct table *table, size_t count)
{
    g_autofree bool *shown = g_new0(bool, table->column_count);
    for (size_t column = 0; column < table->column_count; column++)
        shown[column] = output_shows_column(output, table, column);
    if (count > 0 && output->rows_written == 0)
        write_header(output, table, shown);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        for (size_t column = 0; column < table->column_count; column++) {
            if (!shown[column])
                continue;
            output_cell(output, g_string_truncate(text, 0), table, table_row(table, i), column);
            append_escaped(g_string_append(output->line, "| "), text->str);
            g_string_append_c(output->line, ' ');
        }
        g_string_append(output->line, "|\n");
        output_flush(output);
    }
}

static void end_table(struct output *output, const struct table *table, size_t rows_left_out)
{
    if (output->rows_written > 0)
        g_string_append_c(output->line, '\n');
    else if (table->if_empty)
        append_line(output, "", table->if_empty, "\n\n");
    if (rows_left_out)
        g_string_append_printf(output->line, "And %s more.\n\n",
                               as_count((double)rows_left_out).text);
}

static void end(struct output *output)
{
    for (guint i = 0; i < output->report->notes->len; i++)
        append_line(output, "- ", output->report->notes->pdata[i], "\n");
}

const struct renderer markdown_renderer = {begin, rows, end_table, end};
