#include "journal/worker.h"

#include "journal/clock.h"
#include "journal/journal.h"

#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STOP_PATIENCE_S = 10 };

bool worker_start(struct worker *worker, const char *name, void *(*run)(void *))
{
    if (worker->running)
        return false;
    worker->stopping = false;

    sigset_t blocked, previous;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    worker->running = pthread_create(&worker->thread, NULL, run, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (worker->running)
        pthread_setname_np(worker->thread, name);
    return worker->running;
}

bool worker_sleep_until(struct worker *worker, int64_t deadline)
{
    int64_t left = deadline - journal_now();
    if (left > 0) {
        struct timespec timeout = {left / SECOND_NS, left % SECOND_NS};
        syscall(SYS_futex, &worker->woken, FUTEX_WAIT_PRIVATE, 0, &timeout);
    }
    /* Pairs with worker_wake, to see why it was called. */
    worker->was_woken = atomic_exchange(&worker->woken, 0);
    return !worker->stopping;
}

void worker_wake(struct worker *worker)
{
    if (!atomic_exchange(&worker->woken, 1))
        syscall(SYS_futex, &worker->woken, FUTEX_WAKE_PRIVATE, 1);
}

bool worker_stop(struct worker *worker)
{
    if (!worker->running)
        return true;
    worker->stopping = true;
    worker_wake(worker);
    struct timespec deadline = {clock_read(CLOCK_REALTIME) / SECOND_NS + STOP_PATIENCE_S};
    worker->running = pthread_timedjoin_np(worker->thread, NULL, &deadline) != 0;
    return !worker->running;
}
