/* The lines around every page: title and selection, tabs, the way in, and the bottom line. */
#ifndef TUI_BARS_H
#define TUI_BARS_H

#include "tui/session.h"

enum { BARS_MOST_BUTTONS = 32 };

struct bars {
    /* What a click would press, as last drawn. */
    struct button {
        struct rect area;
        struct input key;
    } buttons[BARS_MOST_BUTTONS];
    int button_count;
};

/* Draws the lines above the page, and takes them off `area`. `state` is "live" or the like. */
void bars_draw_top(struct bars *bars, const struct session *session, const char *name,
                   const char *state, struct rect *area);

/* The session's message, or else the page's keys. */
void bars_draw_bottom(struct bars *bars, const struct session *session, struct pen pen);

/* Takes the end of `pen`. */
void bars_draw_progress(struct pen *pen, struct activity activity);

/* The key that a click stands for; or else the input itself. */
struct input bars_translate(const struct bars *bars, struct input input);

#endif
