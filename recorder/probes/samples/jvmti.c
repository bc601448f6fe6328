/* Samples a thread through plain JVMTI, which has to stop it at a safepoint poll. */
#include "hotspot/vm.h"
#include "probes/samples/sample.h"

#include <stdlib.h>

/* A thread that was running before the recording has no known tid, and so only JVMTI's clock. */
static bool is_running(struct subject *subject, jthread thread, bool must_be_sure)
{
    if (subject->thread->tid)
        return sample_is_running(subject, must_be_sure);
    jlong before = subject->cpu_ns;
    (*vm_jvmti)->GetThreadCpuTime(vm_jvmti, thread, (jlong *)&subject->cpu_ns);
    return before && subject->cpu_ns != before;
}

static enum activity activity_of(struct subject *subject, jthread thread, jint state)
{
    if (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER)
        return ACTIVITY_BLOCKED_ON_MONITOR;
    if (state & JVMTI_THREAD_STATE_SLEEPING)
        return ACTIVITY_SLEEPING;
    if (state & JVMTI_THREAD_STATE_PARKED)
        return ACTIVITY_PARKED;
    if (state & JVMTI_THREAD_STATE_WAITING)
        return ACTIVITY_WAITING;
    if (state & JVMTI_THREAD_STATE_IN_NATIVE)
        return is_running(subject, thread, true) ? ACTIVITY_RUNNING : ACTIVITY_IN_NATIVE;
    /* The JVM's own Java threads wait inside it, where JVMTI calls them runnable. */
    return is_running(subject, thread, false) ? ACTIVITY_RUNNING : ACTIVITY_HELD_BY_VM;
}

void sample_with_jvmti(struct lane *lane, JNIEnv *jni, struct subject *subject, int64_t now,
                       bool counts_as_execution)
{
    jthread thread = threads_hold(jni, subject->thread);
    jint state = 0, count;
    if (!thread)
        return;
    (*vm_jvmti)->GetThreadState(vm_jvmti, thread, &state);
    struct sample sample = {
        threads_key(lane, subject->thread), {STACK_FAILED}, activity_of(subject, thread, state)};
    if ((state & JVMTI_THREAD_STATE_ALIVE) &&
        !sample_extend_idle(lane, subject, &(struct glimpse){sample.activity}, now)) {
        struct stack_request request = {.thread = subject->thread, .jni = jni};
        jvmtiFrameInfo *frames = stacks_ask_jvmti(thread, STACKS_JVMTI_LIMIT, &count);
        if (frames)
            sample.stack = stacks_from_jvmti(lane, &request, frames, count);
        free(frames);
        if (subject->thread->life == subject->life)
            sample_add(lane, subject, &sample, now, counts_as_execution);
    }
    threads_release(jni, thread);
}
