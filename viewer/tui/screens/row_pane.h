/* The pane below a table: the chosen row's explanation, its spread over time and its stack. */
#ifndef TUI_ROW_PANE_H
#define TUI_ROW_PANE_H

#include "tui/session.h"

struct row_pane {
    struct answer series, stack;
    int scroll;
    bool unfolded;
};

/* `scope` has the row's focus. */
void row_pane_draw(struct row_pane *pane, struct session *session, struct rect area,
                   const struct row *row, struct scope scope, enum style style);

/* The request for the row's stack, as the pane shows it. */
struct request row_pane_stack(const struct row_pane *pane, const struct row *row);

/* Scrolls and folds. Returns whether `action` does either. */
bool row_pane_handle(struct row_pane *pane, enum action action);

void row_pane_clear(struct row_pane *pane);

/* Draws the scope's events over time in `area`, with no axis, when the worker has time. A
 * full column stands for `full`, or for the row's own greatest value if that is more. */
void row_chart_draw(struct answer *answer, struct session *session, struct rect area,
                    struct scope scope, enum style style, double full);

#endif
