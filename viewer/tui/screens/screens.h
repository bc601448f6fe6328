/* The eight screens, and the page that each starts with. */
#ifndef TUI_SCREENS_H
#define TUI_SCREENS_H

#include "tui/session.h"

const char *screen_title(enum screen_id screen);

void screens_show(struct session *session, enum screen_id screen);

/* Shows the row with the focus `wanted`, on the view's own screen if it has one. */
void screens_show_view(struct session *session, const struct view *view, int grouping,
                       struct focus wanted);

#endif
