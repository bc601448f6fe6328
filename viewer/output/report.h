/* Writes an analysis's report as aligned text, Markdown, CSV or JSON. */
#ifndef OUTPUT_REPORT_H
#define OUTPUT_REPORT_H

#include "analysis/table.h"

#include <stdio.h>

enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_JSON };

/* For --format, in that order and ending in NULL. */
extern const char *const format_names[];

/* As a `limit`: a screenful in text and Markdown, and every row in CSV and JSON. */
#define LIMIT_DEFAULT ((size_t)0)
#define LIMIT_NONE SIZE_MAX

/* The rows that LIMIT_DEFAULT stands for, unless a table knows better. */
size_t output_default_limit(enum format format);

/* Text fits the terminal if `out` is one. CSV has room for the main table only, so its notes go to
 * standard error. */
void output_report(FILE *out, enum format format, const struct report *report, size_t limit);

/* Gives more rows for the main table, with its columns, or NULL at the end. */
typedef struct table *page_source(void *context);

/* The same with no limit, for a main table too long to hold. Frees each page. */
void output_pages(FILE *out, enum format format, const struct report *report, page_source *next,
                  void *context);

#endif
