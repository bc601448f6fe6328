/* Records exceptions: chooses among the ways under exceptions/. */
#include "hotspot/throwables.h"
#include "hotspot/vm.h"
#include "probes/exceptions/constructors.h"
#include "probes/exceptions/created.h"
#include "probes/exceptions/event.h"
#include "probes/exceptions/omitted.h"
#include "probes/exceptions/thrown.h"
#include "probes/exceptions/uncreated.h"
#include "probes/probes.h"

/* What was granted, and then what is running: EXCEPTIONS_CREATED, _THROWN or _OFF. */
static enum exception_mode granted;
static _Atomic enum exception_mode running = EXCEPTIONS_OFF;

static void prepare(void)
{
    granted = session.options.exceptions == EXCEPTIONS_AUTO ? EXCEPTIONS_CREATED
                                                            : session.options.exceptions;
    if (granted == EXCEPTIONS_THROWN && !thrown_prepare()) {
        probe_warn(PROBE_NAME,
                   "exceptions are not recorded: exceptions=thrown works only from launch");
        granted = EXCEPTIONS_OFF;
    }
    /* JDK 8 would give up class data sharing, and has compiled next to nothing by `start`. */
    if (granted == EXCEPTIONS_CREATED && vm_version > 8)
        constructors_prepare();
}

static void start(JNIEnv *jni)
{
    if (granted == EXCEPTIONS_OFF)
        return;
    if (granted == EXCEPTIONS_THROWN) {
        exception_declare(true);
        if (!thrown_start(jni)) {
            probe_warn(PROBE_NAME, "exceptions are not recorded: this JVM's Throwable is unknown");
            return;
        }
    } else {
        if (vm_internals)
            throwables_open();
        if (!created_install(jni))
            return;
        exception_declare(false);
        omitted_start(jni);
        uncreated_start(jni);
        created_start(jni);
    }
    exception_write_statistics(journal_now());
    running = granted;
}

static void tick(int64_t now)
{
    if (running == EXCEPTIONS_CREATED)
        uncreated_tick();
    if (running != EXCEPTIONS_OFF)
        exception_write_statistics(now);
}

static void stop(JNIEnv *jni)
{
    if (running == EXCEPTIONS_THROWN && jni)
        thrown_stop();
    if (running == EXCEPTIONS_CREATED && jni) {
        created_stop(jni);
        uncreated_stop();
        omitted_stop();
    }
    tick(journal_now());
    running = EXCEPTIONS_OFF;
}

const struct probe exceptions_probe = {prepare, start, tick, stop};
