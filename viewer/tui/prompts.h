/* The questions that every screen can ask: what to search for, and how to narrow the selection. */
#ifndef TUI_PROMPTS_H
#define TUI_PROMPTS_H

#include "tui/session.h"

/* All but `session` start as zeros. */
struct prompts {
    struct session *session;
    struct answer threads, range;
    struct dialog *unfilled_menu; /* that of threads, while the worker lists them */
    char *range_text;             /* while the worker parses it */
};

/* Returns whether `action` is one of these. */
bool prompts_handle(struct prompts *prompts, enum action action);

/* Called for each frame, to go on with what waits for the worker. */
void prompts_update(struct prompts *prompts);

void prompts_clear(struct prompts *prompts);

#endif
