/* Starts the clock that journal_now reads. */
#ifndef JOURNAL_CLOCK_H
#define JOURNAL_CLOCK_H

#include <stdint.h>
#include <time.h>

#define SECOND_NS INT64_C(1000000000)
#define MILLISECOND_NS INT64_C(1000000)

void clock_start(void);

/* Any clock in nanoseconds, or -1, as for a thread that has ended. Safe in signal handlers. */
int64_t clock_read(clockid_t clock);

/* The clock of a thread's CPU time. pthread_getcpuclockid needs a pthread_t that is still valid. */
static inline clockid_t clock_of_thread(pid_t tid)
{
    enum { SCHEDULER_TIME_OF_THREAD = 6 };
    return (clockid_t)(~(unsigned)tid << 3 | SCHEDULER_TIME_OF_THREAD);
}

#endif
