/* What an analysis answers with: tables of typed cells, gathered with notes into a report. */
#ifndef ANALYSIS_TABLE_H
#define ANALYSIS_TABLE_H

#include "analysis/model.h"

enum column_kind {
    COLUMN_TEXT,
    COLUMN_CODE, /* a qualified class or method name, which shortens by package first */
    COLUMN_COUNT,
    COLUMN_DURATION, /* nanoseconds */
    COLUMN_TIME,     /* nanoseconds since the start of the process */
    COLUMN_BYTES,
    COLUMN_SHARE, /* 1.0 is 100% */
};

struct column {
    const char *key; /* in CSV and JSON */
    const char *title;
    enum column_kind kind;
    bool data_only; /* left out of text and Markdown */
    bool wraps;     /* holds sentences */
    bool optional;  /* gives way first on a narrow terminal */
};

/* Text comes from the recording as it is: whoever shows it makes it safe. */
struct cell {
    const char *text; /* of a text or code column; in another, how its number is shown */
    double number;    /* of any other */
    bool present;     /* false where nothing was measured */
    bool at_least;    /* the number is a lower bound */
};

struct row {
    struct focus focus;        /* the events behind the row; unset if there are none */
    uint32_t stack;            /* the commonest or deepest, for stack_lines(); 0 if none */
    uint32_t thrown_class;     /* for stack_lines() */
    const char *explanation;   /* a sentence or two, or NULL */
    int64_t first_ns, last_ns; /* when its events happened */
    unsigned indent;           /* of the first text cell, in a table that shows a tree */
    bool starts_branch;        /* it is one of several at this indent under one parent */
    struct cell cells[];
};

struct table {
    const char *key;   /* in JSON */
    const char *title; /* NULL for a report's only table */
    struct column *columns;
    size_t column_count;
    GPtrArray *rows;      /* struct row, most important first */
    size_t shown_rows;    /* how many a person wants to see; 0 leaves it to the output */
    const char *if_empty; /* what to say in place of no rows, or NULL */
    GStringChunk *strings;
};

static inline struct row *table_row(const struct table *table, size_t index)
{
    return g_ptr_array_index(table->rows, index);
}

/* The cell in the column with this key; an absent one if there is no such column. */
const struct cell *table_cell(const struct table *table, const struct row *row, const char *key);

static inline bool column_is_text(const struct column *column)
{
    return column->kind == COLUMN_TEXT || column->kind == COLUMN_CODE;
}

/* Appends the cell for a person: "4,712", "at least 64", "1.18 s", "58%". */
void cell_format(GString *out, const struct column *column, const struct cell *cell);

/* The index of the column with this key, or column_count. */
size_t table_column(const struct table *table, const char *key);

/* Stable, with absent cells last. */
void table_sort(struct table *table, size_t column, bool descending);

/* Building. The columns are copied, and so is all text. */
struct table *table_new(const char *key, const char *title, const struct column *columns,
                        size_t column_count);
void table_free(struct table *table);
struct row *table_add_row(struct table *table);
const char *table_printf(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
struct cell table_text(struct table *table, const char *text); /* absent for NULL */
/* For a column that only some producers can fill. */
void table_drop_empty_column(struct table *table, const char *key);

static inline struct cell cell_number(double number)
{
    return (struct cell){.number = number, .present = true};
}

static inline struct cell cell_at_least(double number, bool at_least)
{
    return (struct cell){.number = number, .present = true, .at_least = at_least};
}

struct report {
    char *headline;    /* the answer in one line, or NULL */
    GPtrArray *notes;  /* char *: why numbers are lower bounds; what is missing, how to get it */
    GPtrArray *tables; /* struct table, at least one; the first is the main one */
};

struct report *report_new(void);
void report_free(struct report *report);
struct table *report_add_table(struct report *report, const char *key, const char *title,
                               const struct column *columns, size_t column_count);
/* A note that is already there is not added again. */
void report_note(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Takes the main table and notes of `other`, unless it has no rows, and frees the rest. */
void report_adopt(struct report *report, struct report *other, size_t max_rows);

/* The last two arguments of report_add_table(), from an array. */
#define COLUMNS(array) array, G_N_ELEMENTS(array)

static inline struct table *report_table(const struct report *report, size_t index)
{
    return g_ptr_array_index(report->tables, index);
}

#endif
