/* Draws a struct timeline: its lanes, its threads, and its phases and gaps. */
#ifndef TUI_LANES_H
#define TUI_LANES_H

#include "analysis/timeline.h"
#include "tui/terminal/paint.h"

/* Each phase's name from its column on, as far as the next one allows. */
void lanes_draw_phases(struct pen pen, const struct timeline *timeline);

/* Hatches the columns in which the lane's probe saw nothing. LANE_COUNT stands for a thread. */
void lanes_draw_gaps(struct rect area, const struct timeline *timeline, enum lane lane);

#endif
