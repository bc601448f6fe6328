#include "probes/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Profilers take SIGPROF and SIGVTALRM, and debuggers stop at real-time signals. SIGURG is passed
 * on by debuggers, and is ignored by default, so one that outlives an exec does no harm. */
enum { SIGNAL = SIGURG, SIGNATURE = 0x6a667274 };

static struct sigaction previous;
static pid_t process;

static void on_signal(int signal, siginfo_t *info, void *argument)
{
    const ucontext_t *context = argument;
    if (info->si_code != SI_QUEUE || info->si_errno != SIGNATURE || info->si_pid != process) {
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
    struct interrupt *interrupt = info->si_value.sival_ptr;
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
