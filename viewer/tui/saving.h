/* Writes files from the viewer: the screen as text, and the selection as a recording to share. */
#ifndef TUI_SAVING_H
#define TUI_SAVING_H

#include "tui/session.h"

/* All but the first two start as zeros. */
struct saving {
    struct session *session;
    char *share_path; /* the name to offer; owned */
    char *screen;     /* as it was when the key was pressed */
    char *sharing;    /* the file that the worker is writing */
    struct request request;
    struct answer outcome;
};

/* Returns whether `action` is one of these, or cancels one. */
bool saving_handle(struct saving *saving, enum action action);

/* Called for each frame, to go on with what waits for the worker. */
void saving_update(struct saving *saving);

void saving_clear(struct saving *saving);

#endif
