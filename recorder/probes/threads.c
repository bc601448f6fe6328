/* Keeps the threads' records, and writes their starts, ends and use of stack. */
#include "journal/threads.h"
#include "hotspot/fault.h"
#include "hotspot/thread.h"
#include "journal/types.h"
#include "probes/probe.h"

#include <sys/mman.h>
#include <unistd.h>

static struct jfr_type event_start = {
    .name = "jdk.ThreadStart",
    .kind = JFR_EVENT,
    .label = "Java Thread Start",
    CATEGORY("Java Application"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD,
               FIELD_POOLED("thread", type_thread, "New Java Thread")),
};

static struct jfr_type event_end = {
    .name = "jdk.ThreadEnd",
    .kind = JFR_EVENT,
    .label = "Java Thread End",
    CATEGORY("Java Application"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD,
               FIELD_POOLED("thread", type_thread, "Java Thread")),
};

static struct jfr_type event_stack_usage = {
    .name = "jfrtui.StackUsage",
    .kind = JFR_EVENT,
    .label = "Stack Usage",
    .description = "How far down a thread's stack has been touched, by its frames or by the JVM's "
                   "checks some 80 KB ahead of them",
    CATEGORY("Java Application"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD,
               {"used", &jfr_long, "High-Water Mark", .unit = JFR_BYTES},
               {"size", &jfr_long, "Stack Size", .unit = JFR_BYTES}),
};

static jvmtiEnv *jvmti;
static uint32_t depth_when_measured[THREADS_MAX];

struct extent {
    uintptr_t vm_thread, base;
    size_t size;
};

static void read_extent(void *argument)
{
    struct extent *extent = argument;
    extent->base = vm_thread_stack_base(extent->vm_thread);
    extent->size = vm_thread_stack_bytes(extent->vm_thread);
}

/* A page of stack is resident only once it has been touched. 0 if that cannot be told. */
static size_t high_water_bytes(const struct extent *extent)
{
    size_t page = getpagesize();
    unsigned char resident[1024];
    for (uintptr_t at = (extent->base - extent->size + page - 1) & ~(page - 1);
         at < extent->base;) {
        size_t count = (extent->base - at + page - 1) / page;
        count = count < sizeof resident ? count : sizeof resident;
        if (mincore((void *)at, count * page, resident))
            return 0;
        for (size_t i = 0; i < count; i++, at += page)
            if (resident[i] & 1)
                return extent->base - at;
    }
    return 0;
}

static void write_stack_usage(struct app_thread *thread)
{
    uint32_t life = thread->life;
    struct extent extent = {thread->vm_thread};
    if (life % 2 == 0 || !extent.vm_thread || !fault_guard(read_extent, &extent))
        return;
    size_t used = high_water_bytes(&extent);
    struct lane *lane = used ? journal_enter() : NULL;
    if (!lane)
        return;
    uint64_t key = threads_platform_key(lane, thread);
    if (thread->life == life)
        JOURNAL_WRITE(lane, &event_stack_usage, {.integer = journal_now()}, {.key = key},
                      {.length = used}, {.length = extent.size});
    journal_leave(lane);
}

static void write_change(const struct jfr_type *type, struct app_thread *thread)
{
    struct lane *lane = journal_enter();
    if (lane) {
        uint64_t key = threads_platform_key(lane, thread);
        JOURNAL_WRITE(lane, type, {.integer = journal_now()}, {.key = key}, {.key = key});
        journal_leave(lane);
    }
}

static void JNICALL on_thread_start(jvmtiEnv *env, JNIEnv *jni, jthread object)
{
    struct app_thread *thread = threads_attach_current(jni);
    if (thread)
        write_change(&event_start, thread);
}

static void JNICALL on_thread_end(jvmtiEnv *env, JNIEnv *jni, jthread object)
{
    struct app_thread *thread = threads_attach_current(jni);
    if (!thread)
        return;
    write_stack_usage(thread);
    write_change(&event_end, thread);
    threads_remove_current(jni);
}

static bool watch_threads(void)
{
    jvmtiEventCallbacks callbacks = {.ThreadStart = on_thread_start, .ThreadEnd = on_thread_end};
    return probe_jvmti(&jvmti, NULL, &callbacks) &&
           probe_event(jvmti, JVMTI_EVENT_THREAD_END, true) &&
           probe_event(jvmti, JVMTI_EVENT_THREAD_START, true);
}

static void start(JNIEnv *jni)
{
    journal_declare(&event_start);
    journal_declare(&event_end);
    journal_declare(&event_stack_usage);
    if (!threads_open(jni, watch_threads))
        probe_warn("samples", "cannot list the JVM's threads, so none is named or sampled");
}

/* A thread that is killed writes nothing, so the mark is also taken after it has gone deeper. */
static void tick(int64_t now)
{
    for (struct app_thread *thread = threads_begin(); thread < threads_end(); thread++) {
        uint32_t *measured = &depth_when_measured[thread - threads_begin()];
        if (*measured != thread->max_depth) {
            *measured = thread->max_depth;
            write_stack_usage(thread);
        }
    }
}

static void stop(JNIEnv *jni)
{
    for (struct app_thread *thread = threads_begin(); thread < threads_end(); thread++)
        write_stack_usage(thread);
    if (!jni)
        return;
    probe_event(jvmti, JVMTI_EVENT_THREAD_START, false);
    probe_event(jvmti, JVMTI_EVENT_THREAD_END, false);
    threads_close(jni);
}

const struct probe threads_probe = {.start = start, .tick = tick, .stop = stop};
