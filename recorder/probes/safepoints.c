/* Records each safepoint: the wait for the threads to stop, and the operation that followed. */
#include "hotspot/safepoint.h"
#include "hotspot/vm.h"
#include "journal/jvm_threads.h"
#include "journal/threads.h"
#include "probes/jdk_fields.h"
#include "probes/probe.h"
#include "probes/stalls.h"

static const char probe_name[] = "safepoints";

#define SAFEPOINT_CATEGORY CATEGORY("Java Virtual Machine", "Runtime", "Safepoint")

static struct jfr_type event_begin = {
    .name = "jdk.SafepointBegin",
    .kind = JFR_EVENT,
    .label = "Safepoint Begin",
    .description = "The JVM asked its threads to stop, and waited until they had",
    SAFEPOINT_CATEGORY,
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, FIELD_EVENT_THREAD, FIELD_SAFEPOINT_ID,
               {"totalThreadCount", &jfr_int, "Total Threads"},
               {"jniCriticalThreadCount", &jfr_int, "JNI Critical Threads", "Not available"}),
};

static struct jfr_type event_wait = {
    .name = "jdk.SafepointStateSynchronization",
    .kind = JFR_EVENT,
    .label = "Safepoint State Synchronization",
    .description = "The wait for the last thread to stop",
    SAFEPOINT_CATEGORY,
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, FIELD_EVENT_THREAD, FIELD_SAFEPOINT_ID),
};

static struct jfr_type event_end = {
    .name = "jdk.SafepointEnd",
    .kind = JFR_EVENT,
    .label = "Safepoint End",
    .description = "The JVM let its threads go on",
    SAFEPOINT_CATEGORY,
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD, FIELD_SAFEPOINT_ID),
};

static struct jfr_type event_operation = {
    .name = "jdk.ExecuteVMOperation",
    .kind = JFR_EVENT,
    .label = "VM Operation",
    .description = "What the JVM did while its threads were stopped",
    CATEGORY("Java Virtual Machine", "Runtime"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, FIELD_EVENT_THREAD,
               FIELD_POOLED("operation", type_operation, "Operation"),
               {"safepoint", &jfr_boolean, "At Safepoint"},
               FIELD_POOLED("caller", type_thread, "Caller"), FIELD_SAFEPOINT_ID),
};

/* Only the VM thread uses these while the probe is on. A time is 0 if that step was not seen. */
static struct safepoint_request request;
static int64_t id, requested_at, reached_at;
static struct app_thread *caller;
static uint32_t caller_life;

static void find_caller(void)
{
    caller = NULL;
    for (struct app_thread *thread = threads_begin(); !caller && thread < threads_end(); thread++) {
        caller_life = thread->life;
        if (caller_life % 2 && thread->vm_thread == request.caller)
            caller = thread;
    }
}

static void write_wait(struct lane *lane)
{
    struct jfr_value values[] = {
        {.integer = requested_at},         {.integer = reached_at - requested_at},
        {.key = jvm_thread_key(lane)},     {.integer = id},
        {.integer = request.thread_count}, {.integer = NOT_AVAILABLE},
    };
    journal_write(lane, &event_begin, values);
    journal_write(lane, &event_wait, values);
}

static void write_end(struct lane *lane, int64_t now)
{
    struct jfr_value thread = {.key = jvm_thread_key(lane)};
    uint64_t caller_key =
        caller && caller->life == caller_life ? threads_platform_key(lane, caller) : 0;
    JOURNAL_WRITE(lane, &event_operation, {.integer = reached_at}, {.integer = now - reached_at},
                  thread, {.key = journal_name(lane, &type_operation, request.operation)},
                  {.integer = true}, {.key = caller_key}, {.integer = id});
    JOURNAL_WRITE(lane, &event_end, {.integer = now}, thread, {.integer = id});
}

static void on_step(enum safepoint_step step)
{
    int64_t now = journal_now();
    if (step == SAFEPOINT_REQUESTED) {
        id++;
        requested_at = now;
        request = safepoint_request();
        find_caller();
        stalls_begin_wait(now, request.operation);
        return;
    }
    if (!requested_at)
        return;
    if (step == SAFEPOINT_REACHED) {
        reached_at = now;
        stalls_end_wait(now);
    }
    struct lane *lane = journal_enter();
    if (lane) {
        if (step == SAFEPOINT_REACHED)
            write_wait(lane);
        else
            write_end(lane, now);
        journal_leave(lane);
    }
    if (step == SAFEPOINT_ENDED)
        requested_at = 0;
}

static void prepare(void)
{
    stalls_prepare();
    journal_declare(&event_begin);
    journal_declare(&event_wait);
    journal_declare(&event_end);
    journal_declare(&event_operation);
    requested_at = 0;
}

static void start(JNIEnv *jni)
{
    if (!vm_internals) {
        probe_notice(probe_name, "not recorded without HotSpot's internals");
        return;
    }
    if (!stalls_start())
        probe_warn(probe_name, "late threads are not named: no thread could be started");
    if (!safepoint_observe(on_step)) {
        safepoint_observe(NULL);
        stalls_stop();
        probe_warn(probe_name, "not recorded: the JVM's code could not be hooked");
    }
}

static void stop(JNIEnv *jni)
{
    if (jni && vm_internals) {
        safepoint_observe(NULL);
        stalls_stop();
    }
}

const struct probe safepoints_probe = {.prepare = prepare, .start = start, .stop = stop};
