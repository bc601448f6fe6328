#include "probes/exceptions/uncreated.h"

#include "hotspot/fault.h"
#include "hotspot/throwables.h"
#include "hotspot/vm.h"
#include "probes/exceptions/event.h"
#include "probes/probe.h"

#define OVERFLOW_CLASS "java/lang/StackOverflowError"

static jvmtiEnv *jvmti;

/* Goes with the JVM's own count, and is raised before it. */
static _Atomic uint32_t overflows_recorded;

static void on_fault(const siginfo_t *info, const ucontext_t *context, bool handled)
{
    /* Null checks and safepoint polls fault too. An overflow is within a few pages of our frame. */
    enum { NEAR_BYTES = 4 << 20 };
    if (handled || (uintptr_t)&info - (uintptr_t)info->si_addr > NEAR_BYTES)
        return;
    struct app_thread *thread = threads_current();
    if (!thread || !throwables_is_overflow(thread->vm_thread, info))
        return;
    overflows_recorded++;
    const struct exception overflow = {AT_SITE, .is_error = true, .context = context,
                                       .name = OVERFLOW_CLASS};
    /* Without a filter, only an overflow in our hook is left out. It hid another exception. */
    if (!exception_write(&overflow) && !*session.options.include && !*session.options.exclude)
        journal_count_exceptions(NULL, 0, 0, 1);
}

static void JNICALL on_exhausted(jvmtiEnv *unused, JNIEnv *jni, jint flags, const void *reserved,
                                 const char *description)
{
    /* The error for a thread that cannot start is made by its constructor. */
    if ((flags & JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR) && !(flags & JVMTI_RESOURCE_EXHAUSTED_THREADS))
        exception_write(&(struct exception){AT_SITE, .is_error = true, .jni = jni,
                                            .name = "java/lang/OutOfMemoryError",
                                            .text = session.options.messages ? description : NULL});
}

void uncreated_start(JNIEnv *jni)
{
    if (vm_internals) {
        overflows_recorded = throwables_overflow_count();
        fault_observe(on_fault);
    } else {
        probe_notice(PROBE_NAME, "StackOverflowError is not recorded without HotSpot's internals");
    }

    const jvmtiCapabilities wanted = {.can_generate_resource_exhaustion_heap_events = 1};
    if ((vm_library && !throwables_quiet_exhaustion(jni)) ||
        !probe_jvmti(&jvmti, &wanted, &(jvmtiEventCallbacks){.ResourceExhausted = on_exhausted}) ||
        !probe_event(jvmti, JVMTI_EVENT_RESOURCE_EXHAUSTED, true))
        probe_notice(PROBE_NAME, "OutOfMemoryError for a full heap is not recorded: that needs the "
                                 "module jdk.management");
}

/* When the JVM itself calls Java code, it checks for room and throws without a fault. */
void uncreated_tick(void)
{
    uint32_t thrown = throwables_overflow_count();
    int32_t unseen = (int32_t)(thrown - overflows_recorded);
    if (vm_internals && thrown && unseen > 0) {
        overflows_recorded += unseen;
        exception_count(OVERFLOW_CLASS, unseen);
    }
}

void uncreated_stop(void)
{
    fault_observe(NULL);
    if (jvmti)
        probe_event(jvmti, JVMTI_EVENT_RESOURCE_EXHAUSTED, false);
}
