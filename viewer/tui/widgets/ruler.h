/* The timeline's axis: which time each column stands for, through zooming and scrolling. */
#ifndef TUI_RULER_H
#define TUI_RULER_H

#include "analysis/timeline.h"
#include "tui/terminal/paint.h"

/* A column is always a round length of time and starts on a multiple of it, so that labels are
 * round and a chart keeps its shape as it scrolls. All zeros shows the whole run. */
struct ruler {
    int zoom; /* 0, or one more than the column's place in the series of round lengths */
    int64_t cursor_ns;
    /* Set by ruler_fit(). */
    int64_t begin_ns, end_ns;
    int64_t from_ns, column_ns;
    int columns;
};

/* Lays the ruler over `columns`, within the run, and with the cursor in view. */
void ruler_fit(struct ruler *ruler, int64_t begin_ns, int64_t end_ns, int columns);

struct axis ruler_axis(const struct ruler *ruler);

/* -1 or `columns` for a time out of view. */
int ruler_column(const struct ruler *ruler, int64_t time_ns);
int64_t ruler_time(const struct ruler *ruler, int column);

/* The start of the column that holds `time_ns`. */
int64_t ruler_floor(const struct ruler *ruler, int64_t time_ns);

void ruler_move(struct ruler *ruler, int columns);
void ruler_move_to_tick(struct ruler *ruler, int direction);

/* Each step in about halves a column. The cursor keeps its place on the screen. */
void ruler_zoom(struct ruler *ruler, int steps_in);

/* Puts the cursor at the start of a range, and zooms if that is too small or large to see. */
void ruler_show(struct ruler *ruler, int64_t from_ns, int64_t to_ns);

void ruler_draw(const struct ruler *ruler, struct pen pen);

#endif
