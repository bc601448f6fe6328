/* Sees the VM thread stop and release the others. At each of the three steps it calls a function of
 * RuntimeService that adds to a jstat counter, and we redirect those calls. */
#ifndef HOTSPOT_SAFEPOINT_H
#define HOTSPOT_SAFEPOINT_H

#include <stdbool.h>
#include <stdint.h>

enum safepoint_step { SAFEPOINT_REQUESTED, SAFEPOINT_REACHED, SAFEPOINT_ENDED, SAFEPOINT_STEPS };

/* Runs on the VM thread: no JNI, no JVMTI, no waiting. The first call may be for any step. */
typedef void safepoint_observer(enum safepoint_step step);

/* NULL restores the calls. False if they were not found, or could not be changed. */
bool safepoint_observe(safepoint_observer *observer);

struct safepoint_request {
    const char *operation; /* as in the JVM's log, or NULL; it is never freed */
    uintptr_t caller; /* what the operation holds as its Thread*: compare it, never follow it */
    int thread_count;
};

/* For the observer, at SAFEPOINT_REQUESTED. */
struct safepoint_request safepoint_request(void);

#endif
