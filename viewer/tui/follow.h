/* Keeps the session's facts about the recording current, and takes in what a JVM adds to it. */
#ifndef TUI_FOLLOW_H
#define TUI_FOLLOW_H

#include "tui/session.h"

/* All but the first two start as zeros. */
struct follow {
    struct session *session;
    bool wanted; /* --follow */
    bool live;
    bool asking;
    size_t round;
    int64_t due_us;
    struct answer news;
};

/* Called for each frame. A new look at the file waits until the worker is `idle`, since it makes
 * all results out of date. */
void follow_update(struct follow *follow, bool idle);

/* How long until it wants another frame; negative for never. */
int follow_wait_ms(const struct follow *follow);

/* "live", "ended", or NULL without --follow. */
const char *follow_state(const struct follow *follow);

void follow_clear(struct follow *follow);

#endif
