/* What the agent asks of each probe, and what it offers them. */
#ifndef PROBES_PROBE_H
#define PROBES_PROBE_H

#include "options.h"

#include <jvmti.h>

/* Fixed from before `prepare` until after `stop`. */
extern struct session {
    JavaVM *jvm;
    struct options options;
    bool attached;
    JNIEnv *exit_jni; /* for `stop` at the JVM's orderly death; otherwise NULL */
} session;

/* Every step is optional. A JVM may be recorded several times over by attaching, so `stop` leaves
 * the probe ready for another `prepare`. Steps never run at the same time as one another. */
struct probe {
    /* At launch, before the JVM exists: the only moment for some JVMTI capabilities. After an
     * attach, just before `start`. The journal is open, and HotSpot's tables can be read. */
    void (*prepare)(void);
    /* On a Java thread, once the JVM is up and `vm_internals` is known. */
    void (*start)(JNIEnv *jni);
    /* On the writer thread, which may not use JNI, every 20 ms at first and 400 ms later; and once
     * more after `stop`. */
    void (*tick)(int64_t now);
    /* Undoes all patches and disables all events. `jni` is NULL when the process is exiting: then
     * the probe only writes its last events. Callbacks in flight may outlast this call. */
    void (*stop)(JNIEnv *jni);
};

/* Gives a probe a JVMTI environment of its own, so that no two share callbacks. Creates `*jvmti`
 * if it is NULL, then adds `capabilities` and sets `callbacks`; either may be NULL. */
bool probe_jvmti(jvmtiEnv **jvmti, const jvmtiCapabilities *capabilities,
                 const jvmtiEventCallbacks *callbacks);

/* Switches one event for all threads. */
bool probe_event(jvmtiEnv *jvmti, jvmtiEvent event, bool on);

/* Records a jfrtui.Notice that a probe is off, or that its numbers are lower bounds. `probe_warn`
 * also prints it as one line on standard error. Neither is for signal handlers. */
void probe_notice(const char *probe, const char *format, ...) __attribute__((format(printf, 2, 3)));
void probe_warn(const char *probe, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The line alone, for what cannot go in the recording. */
#define probe_print(...) probe_warn(NULL, __VA_ARGS__)

#endif
