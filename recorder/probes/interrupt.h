/* Runs a function on another thread, in a signal handler, with that thread's registers. */
#ifndef PROBES_INTERRUPT_H
#define PROBES_INTERRUPT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <ucontext.h>

/* Must never be freed, since a signal can be delivered at any later time. */
struct interrupt {
    /* Must be async-signal-safe and use little stack. errno is restored around it. */
    void (*handle)(struct interrupt *interrupt, const ucontext_t *context);
};

/* Installs the handler, once. Signals that are not ours go to the previous handler. */
void interrupt_install(void);

/* Only for a thread that is running: a blocked one would see its system call fail. A request is
 * dropped while another is pending on that thread. False if the thread is gone. */
bool interrupt_send(pid_t tid, struct interrupt *interrupt);

/* Interrupts a thread each time that it has used `period_ns` of CPU time, to the kernel's next
 * tick. Returns the timer, which is to be stopped even if the thread has ended, or -1. */
int interrupt_timer_start(pid_t tid, int64_t period_ns, struct interrupt *interrupt);
void interrupt_timer_stop(int timer);

#endif
