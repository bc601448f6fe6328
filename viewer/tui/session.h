/* What all screens share: the selection, the worker, the open pages and the bottom line. */
#ifndef TUI_SESSION_H
#define TUI_SESSION_H

#include "tui/widgets/dialog.h"
#include "tui/worker.h"

enum screen_id {
    SCREEN_OVERVIEW,
    SCREEN_TIMELINE,
    SCREEN_EXCEPTIONS,
    SCREEN_DEOPTS,
    SCREEN_DEPTH,
    SCREEN_PAUSES,
    SCREEN_FLAME,
    SCREEN_EVENTS,
    SCREEN_COUNT,
};

enum filter { FILTER_RANGE, FILTER_THREAD, FILTER_TEXT, FILTER_COUNT };

/* What a page narrows the selection to, when it was reached by drilling in. */
struct scope {
    struct focus focus;
    int64_t from_ns, to_ns; /* in place of the selected range, unless equal */
    const char *thread;     /* interned; in place of the selected one, unless NULL */
};

struct hint {
    enum action action;
    const char *text;
};

struct page_ops {
    /* Asks the worker for what it needs, and paints what it has. */
    void (*draw)(void *state, struct rect area);
    /* Returns whether the action means anything here. */
    bool (*handle)(void *state, enum action action);
    /* May give an action to be handled next. */
    enum action (*mouse)(void *state, struct input input);
    /* Returns false if nothing matches. */
    bool (*search)(void *state, struct search search);
    /* The keys that matter here, most useful first, ending in ACTION_NONE. */
    const struct hint *(*hints)(const void *state);
    GDestroyNotify free;
};

struct page {
    const struct page_ops *ops;
    void *state;
    char *title;
    struct page *below; /* the one that this was opened from */
};

struct session {
    struct worker *worker;
    struct about about;
    struct selection selection;
    unsigned filter_order[FILTER_COUNT]; /* the highest was set last; 0 if not set */
    enum screen_id screen;
    struct page *pages[SCREEN_COUNT]; /* the top one of each screen, or NULL before its first use */
    bool came_from_overview;
    bool draw_again; /* set while drawing: this frame is not fit to show */
    char *search;    /* lasts until another page is shown */
    struct dialog *dialog;
    char *message;
    bool message_is_error;
};

/* Setting the whole run, NULL or an empty text drops that filter. */
void session_select_range(struct session *session, int64_t from_ns, int64_t to_ns);
void session_select_thread(struct session *session, const char *thread);
void session_select_text(struct session *session, const char *text);

/* Returns false if no filter is set. */
bool session_drop_last_filter(struct session *session);

/* A request for `work` under the selection, narrowed to `scope`. */
struct request session_request(const struct session *session, const struct work *work,
                               struct scope scope);

/* The part of the recording that a selection covers. */
struct axis session_axis(const struct session *session, struct selection selection, int buckets);

/* Opens a page on the current screen. It owns `state`, and copies `title`. */
void session_push(struct session *session, const struct page_ops *ops, void *state,
                  const char *title);
void session_pop(struct session *session);

/* Shows on the bottom line until the next key. */
void session_say(struct session *session, bool is_error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void session_clear(struct session *session);

#endif
