/* Draws text inside rectangles. All text reaches the terminal through here, and so is harmless. */
#ifndef TUI_PAINT_H
#define TUI_PAINT_H

#include "tui/terminal/theme.h"

#include <glib.h>

struct rect {
    int x, y, width, height;
};

/* Writes along one line from `x`, and drops whatever would pass `end`. */
struct pen {
    int x, y, end;
};

/* Each takes a strip off one side of `area`, or as much of it as there is. */
struct rect rect_take_top(struct rect *area, int height);
struct rect rect_take_bottom(struct rect *area, int height);
struct rect rect_take_left(struct rect *area, int width);
struct rect rect_take_right(struct rect *area, int width);

/* `area` less one column on each side. */
struct rect rect_padded(struct rect area);
bool rect_contains(struct rect area, int x, int y);

/* A pen for one row of `area`. Outside the area it has no room. */
struct pen pen_at(struct rect area, int row);

/* Takes the top line off `area`, and gives a pen for it. */
struct pen pen_take_line(struct rect *area);

/* Each gives a pen for the first or last `columns` of `pen`, which no longer covers them. */
struct pen pen_take(struct pen *pen, int columns);
struct pen pen_take_end(struct pen *pen, int columns);

int pen_room(const struct pen *pen);
void pen_skip(struct pen *pen, int columns);

/* Text that does not fit is cut, or shortened as fit_names(), fit_frame() and fit_label() do. */
void pen_text(struct pen *pen, enum style style, const char *text);
void pen_names(struct pen *pen, enum style style, const char *text);
void pen_frame(struct pen *pen, enum style style, const char *text);
void pen_label(struct pen *pen, enum style style, const char *text);
/* As pen_frame(), with the package faint. */
void pen_code(struct pen *pen, enum style style, const char *text);
void pen_printf(struct pen *pen, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Writes against the end of the line, and takes that part from the pen. */
void pen_right(struct pen *pen, enum style style, const char *text);

/* Repeats a glyph of one column to the end of the line. */
void pen_fill(struct pen pen, enum style style, const char *glyph);

/* Takes as many lines off the top of `area` as `text` needs, up to `max_lines`. */
void paint_paragraph(struct rect *area, enum style style, const char *text, int max_lines);

/* Takes a line off the top of `area` for a rule with a title, and returns the rest of the rule. */
struct pen paint_heading(struct rect *area, const char *title);

/* Highlights `pattern`, in either case, wherever it has been drawn in `area`. */
void paint_matches(struct rect area, const char *pattern);

/* Clears and frames a box in the middle of `area`, and returns its inside. */
struct rect paint_box(struct rect area, int width, int height, const char *title);

#endif
