/* The thread that decides when each of the JVM's threads is sampled. */
#include "hotspot/elf/libraries.h"
#include "hotspot/vm.h"
#include "journal/clock.h"
#include "journal/pages.h"
#include "journal/worker.h"
#include "probes/probe.h"
#include "probes/samples/sample.h"

/* Samples are 1 ms apart until this age of the process, and then apart by a share of its age: every
 * doubling of a start-up's length gets the same number. */
#define FINE_UNTIL_NS (300 * MILLISECOND_NS)
enum { PERIODS_IN_AGE = 64 };
/* The sampler keeps its lane, for the keys of idle threads, and the writer may want it back. */
#define LONGEST_SLEEP_NS (50 * MILLISECOND_NS)

static struct worker sampler;
static struct subject *subjects; /* one for each thread record; never unmapped, as signals need */
static bool *debug_everywhere;
static int64_t libraries_due;

static struct subject *subject_of(const struct app_thread *thread)
{
    return &subjects[thread - threads_begin()];
}

/* Hands the subject to the thread that now has its record, if any. False while it cannot be. */
static bool renew(struct lane *lane, struct subject *subject, struct app_thread *thread,
                  int64_t since)
{
    enum signal_state sent = SIGNAL_SENT;
    if (!atomic_compare_exchange_strong(&subject->signal, &sent, SIGNAL_NONE) &&
        sent != SIGNAL_NONE)
        return false;
    sample_close_idle(lane, subject);
    subject->thread = thread;
    subject->life = thread->life;
    subject->covered_until = since;
    subject->not_before = subject->cpu_ns = 0;
    subject->was_running = false;
    subject->habit = (struct habit){0};
    return true;
}

/* Between rounds the program pushes all this out of the cache, so the misses are made to overlap.
 */
static void prefetch_after(const struct app_thread *thread)
{
    enum { AHEAD = 4 };
    if (threads_end() - thread <= 2 * AHEAD)
        return;
    __builtin_prefetch(thread + 2 * AHEAD);
    __builtin_prefetch(subject_of(thread + AHEAD));
    __builtin_prefetch(&subject_of(thread + AHEAD)->idle.verify_at);
    vm_thread_prefetch(thread[AHEAD].vm_thread);
}

static void sample_all(struct lane *lane, JNIEnv *jni, int64_t previous, bool counts_as_execution)
{
    const struct app_thread *self = jni ? threads_current() : NULL;
    int64_t now = journal_now();
    /* Without native frames they serve only to step out of the few calls that skip JNI. */
    if (!jni && (session.options.native || now >= libraries_due)) {
        libraries_refresh();
        libraries_due = now + SECOND_NS;
    }
    for (struct app_thread *thread = threads_begin(); thread < threads_end(); thread++) {
        struct subject *subject = subject_of(thread);
        prefetch_after(thread);
        if ((subject->life != thread->life && !renew(lane, subject, thread, previous)) ||
            subject->life % 2 == 0 || thread == self)
            continue;
        if (jni)
            sample_with_jvmti(lane, jni, subject, now, counts_as_execution);
        else
            sample_with_walker(lane, subject, now, counts_as_execution);
    }
}

static void leave_lane(struct lane *lane)
{
    for (struct app_thread *thread = threads_begin(); thread < threads_end(); thread++) {
        sample_close_idle(lane, subject_of(thread));
        subject_of(thread)->habit = (struct habit){0}; /* its key ends with the lane */
    }
    journal_leave(lane);
}

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Plain JVMTI stops threads, so it samples no more often than it was asked to. */
static int64_t fine_period(int64_t now)
{
    if (session.attached || !vm_internals)
        return session.options.interval_ns;
    return now < FINE_UNTIL_NS ? MILLISECOND_NS : now / PERIODS_IN_AGE;
}

static void sample_until_stopped(JNIEnv *jni)
{
    int64_t interval = session.options.interval_ns, previous = journal_now();
    int64_t execution_due = previous + interval, due = previous;
    struct lane *lane = NULL;
    while (worker_sleep_until(&sampler, earlier(due, journal_now() + LONGEST_SLEEP_NS))) {
        if (lane && journal_lane_is_wanted(lane)) {
            leave_lane(lane);
            lane = NULL;
        }
        int64_t now = journal_now();
        if (now < due)
            continue;
        bool counts_as_execution = now >= execution_due;
        if (counts_as_execution)
            execution_due += ((now - execution_due) / interval + 1) * interval;
        if (lane || (lane = journal_enter()))
            sample_all(lane, jni, previous, counts_as_execution);
        previous = now;
        /* A round just before one that is due anyway would add nothing. */
        int64_t period = fine_period(now);
        due = now + period + period / 2 < execution_due ? now + period : execution_due;
    }
    if (lane)
        leave_lane(lane);
}

static void *run_sampler(void *worker)
{
    JNIEnv *jni = NULL;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_6, "jfrtui sampler"};
    if (!vm_internals &&
        (*session.jvm)->AttachCurrentThreadAsDaemon(session.jvm, (void **)&jni, &arguments))
        return NULL;
    sample_until_stopped(jni);
    if (jni)
        (*session.jvm)->DetachCurrentThread(session.jvm);
    return NULL;
}

static void prepare(void)
{
    /* Otherwise the JIT describes only safepoints, and inlined code is blamed on its neighbours. */
    bool wanted = vm_internals && session.options.depth != DEPTH_OFF &&
                  vm_flag_is_default("DebugNonSafepoints");
    debug_everywhere = wanted ? vm_flag("DebugNonSafepoints") : NULL;
    if (debug_everywhere)
        *debug_everywhere = true;
}

static void start(JNIEnv *jni)
{
    if (session.options.depth == DEPTH_OFF) {
        probe_notice("samples", "depth=off: threads were not sampled");
        return;
    }
    sample_declare_types(session.options.interval_ns);
    if (vm_internals)
        interrupt_install();
    if ((!subjects && !(subjects = pages_map(THREADS_MAX * sizeof *subjects))) ||
        !worker_start(&sampler, "jfrtui sampler", run_sampler))
        probe_warn("samples", "cannot start the sampler's thread, so depth is not sampled");
}

static void stop(JNIEnv *jni)
{
    worker_stop(&sampler);
    if (debug_everywhere)
        *debug_everywhere = false;
}

const struct probe samples_probe = {prepare, start, sample_write_statistics, stop};
