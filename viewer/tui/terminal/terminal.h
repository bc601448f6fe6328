/* Takes the terminal, turns its input and signals into events, and gives it back as it was. */
#ifndef TUI_TERMINAL_H
#define TUI_TERMINAL_H

#include <glib.h>
#include <stdbool.h>

enum input_kind {
    INPUT_NONE,   /* a timeout, a resize or terminal_wake(): draw again */
    INPUT_TEXT,   /* `code` is a character */
    INPUT_KEY,    /* `code` is one of ncurses' KEY_ values */
    INPUT_PRESS,  /* the left button went down at x, y */
    INPUT_DRAG,   /* the mouse moved with it held */
    INPUT_SCROLL, /* `code` is -1 for up and 1 for down */
    INPUT_END,    /* Ctrl-C, SIGTERM, or the terminal has gone */
};

struct input {
    enum input_kind kind;
    int code, x, y;
};

/* Keys come from the controlling terminal, so standard input may carry the recording. */
bool terminal_open(GError **error);

/* Restores the terminal. If a signal asked for the end, the process then dies of it. */
void terminal_close(void);

/* Waits for at most `timeout_ms`, or without limit if that is negative. */
struct input terminal_read(int timeout_ms);

/* Ends the wait in terminal_read(). Safe in any thread and in a signal handler. */
void terminal_wake(void);

/* The first `lines` of the screen, as plain text. The caller frees it. */
char *terminal_contents(int lines);

#endif
