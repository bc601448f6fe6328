/* What each format does with the parts of a report. */
#ifndef OUTPUT_RENDERER_H
#define OUTPUT_RENDERER_H

#include "output/report.h"

struct output {
    FILE *out;
    const struct report *report;
    GString *line, *scratch;
    bool paged;
    size_t table_index;
    size_t rows_written; /* of this table */
    void *state;         /* the renderer's own */
};

struct renderer {
    void (*begin)(struct output *output);
    /* Called at least once for each table, and again for each further page. */
    void (*rows)(struct output *output, const struct table *table, size_t count);
    void (*end_table)(struct output *output, const struct table *table, size_t rows_left_out);
    void (*end)(struct output *output);
};

extern const struct renderer text_renderer, markdown_renderer, csv_renderer, json_renderer;

/* Writes `line` and empties it. */
void output_flush(struct output *output);

/* Appends a cell for a person, with its row's indent if it is the first text, safe for a terminal.
 */
void output_cell(struct output *output, GString *out, const struct table *table,
                 const struct row *row, size_t column);

/* Appends a number for a program: in full, and in the column's base unit. */
void output_number(GString *out, const struct cell *cell);

/* Whether a person needs the column: it has something in it, or may have on a later page. */
bool output_shows_column(const struct output *output, const struct table *table, size_t column);

#endif
