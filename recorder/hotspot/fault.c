#include "hotspot/fault.h"

#include "hotspot/processor.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>

static _Thread_local sigjmp_buf *volatile recovery;

static struct sigaction previous_segv, previous_bus;
static fault_observer *_Atomic observer;

/* The code that guarded reads run: ours, and libc's string functions. A fault anywhere else is
 * that of a profiler's signal handler that interrupted us, and must not be jumped out of. */
static struct range {
    uintptr_t inside, begin, end;
} guarded_code[2];

static int find_segment(struct dl_phdr_info *object, size_t size, void *argument)
{
    struct range *range = argument;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t begin = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && range->inside - begin < segment->p_memsz) {
            range->begin = begin;
            range->end = begin + segment->p_memsz;
            return 1;
        }
    }
    return 0;
}

static bool is_guarded_code(uintptr_t pc)
{
    return (pc >= guarded_code[0].begin && pc < guarded_code[0].end) ||
           (pc >= guarded_code[1].begin && pc < guarded_code[1].end);
}

static void observe(const siginfo_t *info, const ucontext_t *context, bool handled)
{
    fault_observer *notify = atomic_load_explicit(&observer, memory_order_acquire);
    if (notify) {
        int saved_errno = errno;
        notify(info, context, handled);
        errno = saved_errno;
    }
}

static void on_fault(int signal, siginfo_t *info, void *argument)
{
    ucontext_t *context = argument;
    if (recovery && info->si_code > 0 && is_guarded_code(processor_registers(context).pc)) {
        pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, NULL);
        siglongjmp(*recovery, 1);
    }
    observe(info, context, false);
    (signal == SIGSEGV ? &previous_segv : &previous_bus)->sa_sigaction(signal, info, context);
    observe(info, context, true);
}

static bool install(int signal, struct sigaction *previous)
{
    /* libjsig's sigaction would put us behind the JVM, which takes some of our faults for its own.
     */
    void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    __typeof__(sigaction) *set_action = libc ? dlsym(libc, "sigaction") : (void *)sigaction;
    if (set_action(signal, NULL, previous) || !(previous->sa_flags & SA_SIGINFO))
        return false;
    /* An observer's guarded reads can fault in turn. HotSpot's handler unblocks these too. */
    struct sigaction action = *previous;
    action.sa_sigaction = on_fault;
    action.sa_flags |= SA_NODEFER;
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    return set_action(signal, &action, NULL) == 0;
}

bool fault_install(void)
{
    static bool tried, installed;
    if (tried)
        return installed;
    tried = true;
    guarded_code[0].inside = (uintptr_t)fault_guard;
    guarded_code[1].inside = (uintptr_t)memchr;
    dl_iterate_phdr(find_segment, &guarded_code[0]);
    dl_iterate_phdr(find_segment, &guarded_code[1]);
    installed = install(SIGSEGV, &previous_segv) && install(SIGBUS, &previous_bus);
    return installed;
}

bool fault_guard(void (*read)(void *argument), void *argument)
{
    sigjmp_buf here;
    sigjmp_buf *outer = recovery;
    if (sigsetjmp(here, 0)) {
        recovery = outer;
        return false;
    }
    recovery = &here;
    /* `read` may be inlined, and its loads must stay between the two stores. */
    atomic_signal_fence(memory_order_seq_cst);
    read(argument);
    atomic_signal_fence(memory_order_seq_cst);
    recovery = outer;
    return true;
}

void fault_observe(fault_observer *notify)
{
    atomic_store_explicit(&observer, notify, memory_order_release);
}
