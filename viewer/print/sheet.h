/* What the text and JSON layouts share: the buffer, indentation, and the text of constants that
 * were printed before. Most of an event's text is constants, so copying that is most of the work.
 */
#ifndef PRINT_SHEET_H
#define PRINT_SHEET_H

#include "reader/value.h"

#include <stdio.h>

enum { SHEET_MOST_DEPTH = 1024 }; /* an OldObjectSample's chain of references takes about 400 */

struct sheet {
    FILE *file;
    GString *out;
    GString *scratch;
    bool compact; /* no line breaks or indentation */
    uint32_t indent;
    uint32_t stack_depth;
    bool overflowed; /* the event passed a limit, and was not completed */

    uint64_t written_bytes;
    uint64_t event_start;
    uint64_t cycles; /* how often a constant was met inside itself */
    const struct constant *path[SHEET_MOST_DEPTH];
    uint32_t depth;
    struct copy *copies;
    GString *copied;
};

void sheet_init(struct sheet *sheet, FILE *file);
void sheet_clear(struct sheet *sheet);
void sheet_flush(struct sheet *sheet);
void sheet_begin_event(struct sheet *sheet);

/* Constants belong to one chunk. */
void sheet_forget(struct sheet *sheet);

/* False once the event is over its limit. Ask in every loop: it also empties a full buffer. */
bool sheet_has_room(struct sheet *sheet);

/* Ends the line and indents the next. */
void sheet_break(struct sheet *sheet);

typedef void sheet_painter(struct sheet *sheet, const struct value *value);

/* Has `paint` write a struct or array, unless its text is known. Returns false, having written
 * nothing, for a constant inside itself and beyond the limits. */
bool sheet_nest(struct sheet *sheet, const struct value *value, sheet_painter *paint);

/* GLib's own function costs several times this for short texts. */
static inline void sheet_add(struct sheet *sheet, const char *text, size_t length)
{
    GString *out = sheet->out;
    if (G_UNLIKELY(out->len + length >= out->allocated_len)) {
        g_string_append_len(out, text, length);
        return;
    }
    memcpy(out->str + out->len, text, length);
    out->len += length;
    out->str[out->len] = 0;
}

static inline void sheet_put(struct sheet *sheet, const char *text)
{
    sheet_add(sheet, text, strlen(text));
}

/* The layouts. */
void json_begin(struct sheet *sheet);
void json_event(struct sheet *sheet, const struct event *event);
void json_end(struct sheet *sheet);
void text_event(struct sheet *sheet, const struct event *event);

#endif
