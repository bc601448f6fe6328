/* Records the garbage collector's pauses. JVMTI gives their times, and jstat's counters the rest.
 */
#include "hotspot/vm.h"
#include "journal/jvm_threads.h"
#include "probes/jdk_fields.h"
#include "probes/probe.h"

#include <stdio.h>
#include <string.h>

static struct jfr_type type_collector = ENUMERATION("jdk.types.GCName", "name", "Name");
static struct jfr_type type_cause = ENUMERATION("jdk.types.GCCause", "cause", "Cause");

static struct jfr_type event_collection = {
    .name = "jdk.GarbageCollection",
    .kind = JFR_EVENT,
    .label = "Garbage Collection",
    .description = "One pause of a collector; a concurrent cycle has several",
    CATEGORY("Java Virtual Machine", "GC", "Collector"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, FIELD_EVENT_THREAD, FIELD_GC_ID,
               FIELD_POOLED("name", type_collector, "Name"),
               FIELD_POOLED("cause", type_cause, "Cause"),
               {"sumOfPauses", &jfr_long, "Sum of Pauses", .unit = JFR_TIMESPAN_TICKS},
               {"longestPause", &jfr_long, "Longest Pause", .unit = JFR_TIMESPAN_TICKS}),
};

static struct jfr_type event_pause = {
    .name = "jdk.GCPhasePause",
    .kind = JFR_EVENT,
    .label = "GC Phase Pause",
    .description = "The collector worked while the application was stopped",
    CATEGORY("Java Virtual Machine", "GC", "Phases"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, FIELD_EVENT_THREAD, FIELD_GC_ID,
               {"name", &jfr_string, "Name"}),
};

/* The order of sun.gc.collector.N. */
enum { YOUNG, FULL, CONCURRENT, KINDS };

static const struct collector {
    const char *flag;
    bool always_concurrent;
    const char *names[KINDS]; /* Flight Recorder's */
} collectors[] = {
    {"UseG1GC", false, {"G1New", "G1Full", "G1Old"}},
    {"UseParallelGC", false, {"ParallelScavenge", "ParallelOld"}},
    {"UseSerialGC", false, {"DefNew", "SerialOld"}},
    {"UseConcMarkSweepGC", false, {"ParNew", "ConcurrentMarkSweep", "ConcurrentMarkSweep"}},
    {"UseZGC", true, {"Z", "Z", "Z"}},
    {"UseShenandoahGC", true, {"Shenandoah", "Shenandoah", "Shenandoah"}},
};

static jvmtiEnv *jvmti;
static const struct collector *collector; /* NULL if it or its counters are not known */
static const volatile int64_t *invocations[KINDS];
static const char *current_cause, *last_cause;

/* Only the VM thread uses these while the probe is on. */
static int64_t started_at, invocations_before[KINDS];
static int id;

static void JNICALL on_pause_start(jvmtiEnv *env)
{
    started_at = journal_now();
    for (int kind = 0; kind < KINDS; kind++)
        invocations_before[kind] = invocations[kind] ? *invocations[kind] : 0;
}

static bool has_run(int kind)
{
    return invocations[kind] && *invocations[kind] != invocations_before[kind];
}

static void JNICALL on_pause_end(jvmtiEnv *env)
{
    struct jfr_value start = {.integer = started_at},
                     pause = {.integer = journal_now() - started_at};
    struct lane *lane = started_at ? journal_enter() : NULL;
    started_at = 0;
    if (!lane)
        return;
    const char *name = NULL, *cause = NULL;
    if (collector) {
        int kind = has_run(FULL) ? FULL : has_run(YOUNG) ? YOUNG : CONCURRENT;
        name = collector->names[kind];
        /* Some collectors have moved their cause to the other counter by now. */
        if (strcmp(current_cause, "No GC") != 0)
            cause = current_cause;
        else if (kind != CONCURRENT && !collector->always_concurrent)
            cause = last_cause;
    }
    struct jfr_value thread = {.key = jvm_thread_key(lane)}, gc_id = {.integer = id++};
    JOURNAL_WRITE(lane, &event_collection, start, pause, thread, gc_id,
                  {.key = journal_name(lane, &type_collector, name)},
                  {.key = journal_name(lane, &type_cause, cause)}, pause, pause);
    JOURNAL_WRITE(lane, &event_pause, start, pause, thread, gc_id, journal_text("GC Pause"));
    journal_leave(lane);
}

static void find_counters(void)
{
    current_cause = (const char *)vm_counter("sun.gc.cause");
    last_cause = (const char *)vm_counter("sun.gc.lastCause");
    for (int kind = 0; kind < KINDS; kind++) {
        char name[64];
        snprintf(name, sizeof name, "sun.gc.collector.%d.invocations", kind);
        invocations[kind] = vm_counter(name);
    }
    size_t count = current_cause && last_cause ? sizeof collectors / sizeof *collectors : 0;
    for (size_t i = 0; !collector && i < count; i++)
        if (vm_flag_is_on(collectors[i].flag))
            collector = &collectors[i];
}

static void prepare(void)
{
    journal_declare(&type_collector);
    journal_declare(&type_cause);
    journal_declare(&event_collection);
    journal_declare(&event_pause);
    started_at = 0;
}

static void start(JNIEnv *jni)
{
    if (vm_internals)
        find_counters();
    jvmtiEventCallbacks callbacks = {.GarbageCollectionStart = on_pause_start,
                                     .GarbageCollectionFinish = on_pause_end};
    if (!probe_jvmti(&jvmti, &(jvmtiCapabilities){.can_generate_garbage_collection_events = 1},
                     &callbacks) ||
        !probe_event(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, true) ||
        !probe_event(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_START, true))
        probe_notice("start-up", "collections are not recorded: this JVM does not report them");
}

static void stop(JNIEnv *jni)
{
    if (jni && jvmti) {
        probe_event(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_START, false);
        probe_event(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, false);
    }
}

const struct probe collections_probe = {.prepare = prepare, .start = start, .stop = stop};
