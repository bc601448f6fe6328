/* A thread of the agent's own, which sleeps until it is due or woken. */
#ifndef JOURNAL_WORKER_H
#define JOURNAL_WORKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct worker {
    pthread_t thread;
    bool running;
    _Atomic bool stopping;
    _Atomic int woken; /* a futex */
    bool was_woken;    /* the thread's own: its last sleep had a worker_wake */
};

/* The thread takes none of the application's signals. `name` has at most 15 characters. */
bool worker_start(struct worker *worker, const char *name, void *(*run)(void *));

/* For the thread itself. `deadline` is a time of journal_now. False once it is to stop. */
bool worker_sleep_until(struct worker *worker, int64_t deadline);

/* Safe in signal handlers. */
void worker_wake(struct worker *worker);

/* Waits for the thread to end, but not for ever: a hung disk must not hang the JVM's exit. False if
 * it is still running, and then it cannot be started again until a later call succeeds. */
bool worker_stop(struct worker *worker);

#endif
