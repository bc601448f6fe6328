/* Lines to read and scroll through: a stack, or the fields of an event. */
#ifndef TUI_SHEET_H
#define TUI_SHEET_H

#include "tui/terminal/paint.h"

struct sheet_line {
    char *label; /* in a column of its own, or NULL */
    char *text;
    char *remark; /* after the text, or NULL */
    enum style style, remark_style;
    bool bracketed; /* one of the frames of a recursion */
};

/* An array of struct sheet_line, which owns their strings. */
GArray *sheet_new(void);
void sheet_free(void *sheet);

/* Adds `text` under `label`, over as many lines of `width` as it needs. */
void sheet_add_field(GArray *sheet, const char *label, const char *text, int width);

/* Adds the result of stack_lines(). With `folded`, long runs of frames that are not the user's
 * take one line, unless none at all is the user's. */
void sheet_add_stack(GArray *sheet, const GArray *stack_lines, bool folded);

void sheet_draw_line(struct pen pen, const struct sheet_line *line);

/* Draws from line `*scroll`, which it keeps within bounds. */
void sheet_draw(struct rect area, const GArray *sheet, int *scroll);

#endif
