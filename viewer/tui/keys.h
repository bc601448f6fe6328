/* The one table of keys, behind dispatch, the bottom line and the help. */
#ifndef TUI_KEYS_H
#define TUI_KEYS_H

#include "tui/terminal/terminal.h"

#include <stddef.h>

enum action {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_FAR_LEFT,
    ACTION_FAR_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_PANE_UP,
    ACTION_PANE_DOWN,
    ACTION_OPEN,
    ACTION_BACK,
    ACTION_SCREEN,
    ACTION_NEXT_SCREEN,
    ACTION_PREVIOUS_SCREEN,
    /* Those from here on may open a prompt. */
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_FILTER,
    ACTION_THREAD,
    ACTION_RANGE,
    ACTION_MARK,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_ZOOM_RESET,
    ACTION_GROUP,
    ACTION_SORT,
    ACTION_REVERSE,
    ACTION_LIBRARIES,
    ACTION_EVENTS,
    ACTION_DIRECTION,
    ACTION_SHAPE,
    ACTION_SAVE,
    ACTION_SHARE,
    ACTION_HELP,
    ACTION_QUIT,
};

struct binding {
    enum action action;
    const char *characters; /* each of these does it */
    int special;            /* and so does this KEY_ value, if not 0 */
    const char *label;      /* how the key is written */
    const char *help;
    const char *section; /* on the first row of each part of the help */
};

extern const struct binding bindings[];
extern const size_t binding_count;

enum action keys_action(struct input input);

/* The first of the action's keys, for the bottom line. The caller frees it. */
char *keys_label(enum action action);

/* A press of that key. */
struct input keys_input(enum action action);

#endif
