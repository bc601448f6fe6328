/* native=on: samples the JVM's compiler and collector threads, which have no Java stack. Each has
 * a timer on its own CPU time, so one that is idle costs nothing and is never signalled. */
#include "hotspot/vm.h"
#include "journal/clock.h"
#include "probes/cpu.h"
#include "probes/probe.h"
#include "probes/samples/sample.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct timed_thread {
    struct interrupt interrupt; /* first, so that its handler can find the rest */
    _Atomic pid_t tid;          /* 0 while the record is unused; stored after the rest */
    int timer;
    int64_t cpu_ns; /* the handler's */
} timed[CPU_WORKERS_MAX];
static size_t timed_end;

/* The writer thread ticks while another starts and stops the probe. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool running;

static void on_timer(struct interrupt *interrupt, const ucontext_t *context)
{
    struct timed_thread *thread = (struct timed_thread *)interrupt;
    pid_t tid = thread->tid;
    struct lane *lane = tid == syscall(SYS_gettid) ? journal_enter() : NULL;
    if (!lane)
        return;
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    struct sample sample = {threads_other_key(lane, 0, tid, name),
                            stacks_of_native_thread(lane, context), ACTIVITY_RUNNING};

    /* It stands for the CPU time used since the last, which may have come in several bursts. */
    int64_t now = journal_now(), cpu_ns = clock_read(CLOCK_THREAD_CPUTIME_ID);
    struct subject subject = {.covered_until = now - (cpu_ns - thread->cpu_ns)};
    sample_add(lane, &subject, &sample, now, true);
    thread->cpu_ns = cpu_ns;
    journal_leave(lane);
}

static void release(struct timed_thread *thread)
{
    if (atomic_exchange(&thread->tid, 0))
        interrupt_timer_stop(thread->timer);
}

static void time_thread(pid_t tid)
{
    struct timed_thread *unused = &timed[timed_end];
    for (struct timed_thread *thread = timed; thread < timed + timed_end; thread++) {
        if (thread->tid == tid)
            return;
        unused = thread->tid ? unused : thread;
    }
    if (unused == timed + CPU_WORKERS_MAX)
        return;
    unused->interrupt.handle = on_timer;
    unused->cpu_ns = clock_read(clock_of_thread(tid));
    unused->timer = interrupt_timer_start(tid, session.options.interval_ns, &unused->interrupt);
    unused->tid = unused->timer < 0 ? 0 : tid;
    timed_end += unused == &timed[timed_end];
}

static void tick(int64_t now)
{
    pthread_mutex_lock(&lock);
    for (struct timed_thread *thread = timed; thread < timed + timed_end; thread++)
        if (thread->tid && clock_read(clock_of_thread(thread->tid)) < 0)
            release(thread);
    for (size_t i = 0; running && cpu_worker_tid(i); i++)
        time_thread(cpu_worker_tid(i));
    pthread_mutex_unlock(&lock);
}

static void start(JNIEnv *jni)
{
    if (!session.options.native || session.options.depth == DEPTH_OFF)
        return;
    if (!vm_internals)
        probe_notice("samples", "native frames cannot be recorded on this JVM");
    pthread_mutex_lock(&lock);
    running = vm_internals;
    pthread_mutex_unlock(&lock);
}

static void stop(JNIEnv *jni)
{
    pthread_mutex_lock(&lock);
    running = false;
    for (; timed_end; timed_end--)
        release(&timed[timed_end - 1]);
    pthread_mutex_unlock(&lock);
}

const struct probe workers_probe = {.start = start, .tick = tick, .stop = stop};
