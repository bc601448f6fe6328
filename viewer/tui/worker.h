/* Runs analyses on a second thread, so that no key waits for one.
 *
 * Each time it draws, a screen asks for what it wants to show. A request that is new becomes a
 * job, and a job that a whole frame did not ask for is cancelled. */
#ifndef TUI_WORKER_H
#define TUI_WORKER_H

#include "analysis/timeline.h"
#include "analysis/tree.h"
#include "analysis/views.h"

/* Everything that a result depends on. Each kind of work reads a few of these. */
struct request {
    const struct work *work;
    struct selection selection; /* its strings are interned */
    struct focus focus;
    const struct view *view;
    int grouping;
    struct axis axis;
    struct tree_options tree;
    uint32_t stack, thrown_class;
    size_t first, count;
    int sort_column, width;
    bool descending, backward, folded;
    struct job *basis;        /* the `done` of another answer, whose result is kept for this */
    const char *const *texts; /* ends in NULL; copied */
};

/* What only the worker's thread touches. */
struct desk {
    struct model *model;
    /* Kept from one job to the next, since an index of millions of events is slow to make. */
    struct event_list *events;
    struct request events_request;
    struct event_cache *cache;
};

enum urgency {
    URGENCY_FIRST,     /* may change what all other work is asked for */
    URGENCY_ESSENTIAL, /* keys that act on the result wait for it */
    URGENCY_DETAIL,
    URGENCY_EXTRA,
};

struct work {
    void *(*run)(struct desk *desk, const struct query *query, const struct request *request);
    GDestroyNotify free;
    enum urgency urgency;
    bool timeless;     /* it is not done again when the recording grows */
    bool shows_former; /* the result of an earlier request may be shown meanwhile */
};

/* The place for one result. All zeros is a valid start. */
struct answer {
    struct job *done, *pending;
    struct job *replaced; /* for the one call of worker_ask() that brought a new result */
};

struct activity {
    bool busy, essential;
    int64_t age_us, youngest_us; /* of the oldest and the newest job */
    double share;                /* how much of the running one is done, or negative if unknown */
};

struct worker *worker_new(struct model *model);
/* Clear all answers first. */
void worker_free(struct worker *worker);

/* The result, which lasts until the next call with this answer; or NULL while there is none. */
void *worker_ask(struct worker *worker, struct answer *answer, struct request request);

/* What worker_ask() last gave, or would have if the work showed former results. */
void *answer_value(const struct answer *answer);
/* If the last worker_ask() brought a new result: the one before it, if any. */
void *answer_replaced(const struct answer *answer);
bool answer_is_current(const struct answer *answer);
void answer_clear(struct answer *answer);

/* Cancels the jobs that nothing has asked for since the last call, and describes the others. */
struct activity worker_end_frame(struct worker *worker);

/* Waits until a job ends or the monotonic clock reaches `deadline_us`; false in the second case. */
bool worker_wait(struct worker *worker, int64_t deadline_us);

/* Makes every result out of date, because the recording has grown. */
void worker_outdate(struct worker *worker);

const void *request_basis(const struct request *request);
bool request_same_events(const struct request *a, const struct request *b);
void desk_clear(struct desk *desk);

#endif
