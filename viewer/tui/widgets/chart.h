/* Series as columns of blocks, and the time axis that goes with them. */
#ifndef TUI_CHART_H
#define TUI_CHART_H

#include "analysis/timeline.h"
#include "tui/terminal/paint.h"

enum { CHART_TICK_COLUMNS = 10 };

/* A number as a table would show it. The caller frees it. */
char *quantity_text(enum column_kind kind, double number);

/* A time with as many decimals as tell it from one `step_ns` later. The caller frees it. */
char *instant_text(int64_t time_ns, int64_t step_ns);

enum style lane_style(enum lane lane);

/* One bucket a column, as high as `area`. Any value above zero is visible. */
void chart_draw(struct rect area, const struct series *series, size_t buckets, enum style style);

/* A horizontal bar over `share` of the pen's room. */
void chart_draw_bar(struct pen pen, double share, enum style style);

/* Writes the times at both ends of `axis`, and between them as room allows. */
void chart_draw_times(struct pen pen, struct axis axis);

#endif
