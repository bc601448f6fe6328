#include "probes/interrupt.h"

#include "journal/clock.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Profilers take SIGPROF and SIGVTALRM, and debuggers stop at real-time signals. SIGURG is passed
 * on by debuggers, and is ignored by default, so one that outlives an exec does no harm. */
enum { SIGNAL = SIGURG, SIGNATURE = 0x6a667274 };

static struct sigaction previous;
static pid_t process;

/* A timer's signal carries only a pointer, so the signature goes in its unused high bits. */
enum { ADDRESS_BITS = 48 };
#define TIMER_SIGNATURE ((uintptr_t)SIGNATURE << ADDRESS_BITS)

/* NULL if the signal is not ours. */
static struct interrupt *interrupt_of(const siginfo_t *info)
{
    uintptr_t timer_address = (uintptr_t)info->si_value.sival_ptr ^ TIMER_SIGNATURE;
    if (info->si_code == SI_TIMER && timer_address >> ADDRESS_BITS == 0)
        return (struct interrupt *)timer_address;
    bool sent = info->si_code == SI_QUEUE && info->si_errno == SIGNATURE && info->si_pid == process;
    return sent ? info->si_value.sival_ptr : NULL;
}

static void on_signal(int signal, siginfo_t *info, void *argument)
{
    const ucontext_t *context = argument;
    struct interrupt *interrupt = interrupt_of(info);
    if (!interrupt) {
        if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN)
            return;
        if (previous.sa_flags & SA_SIGINFO)
            previous.sa_sigaction(signal, info, argument);
        else
            previous.sa_handler(signal);
        return;
    }
    /* A guarded read that faulted now would kill the process. */
    if (sigismember(&context->uc_sigmask, SIGSEGV) || sigismember(&context->uc_sigmask, SIGBUS))
        return;
    int saved_errno = errno;
    interrupt->handle(interrupt, context);
    errno = saved_errno;
}

void interrupt_install(void)
{
    if (process)
        return;
    process = getpid();
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    /* Nothing else runs on top of us: it would need yet more stack, and a profiler would see us. */
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    sigaction(SIGNAL, &action, &previous);
}

bool interrupt_send(pid_t tid, struct interrupt *interrupt)
{
    siginfo_t info = {.si_signo = SIGNAL, .si_errno = SIGNATURE, .si_code = SI_QUEUE};
    info.si_pid = process;
    info.si_value.sival_ptr = interrupt;
    return syscall(SYS_rt_tgsigqueueinfo, process, tid, SIGNAL, &info) == 0;
}

/* Through system calls, because glibc before 2.34 has timers in a library of their own. */
int interrupt_timer_start(pid_t tid, int64_t period_ns, struct interrupt *interrupt)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGNAL};
    event._sigev_un._tid = tid;
    event.sigev_value.sival_ptr = (void *)((uintptr_t)interrupt | TIMER_SIGNATURE);
    int timer;
    if (syscall(SYS_timer_create, clock_of_thread(tid), &event, &timer))
        return -1;
    struct timespec period = {period_ns / SECOND_NS, period_ns % SECOND_NS};
    syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){period, period}, NULL);
    return timer;
}

void interrupt_timer_stop(int timer)
{
    syscall(SYS_timer_delete, timer);
}
