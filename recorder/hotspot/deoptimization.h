/* Sees compiled frames return to the interpreter. Every one passes through one of two pieces of
 * generated code, the UncommonTrapBlob or the DeoptimizationBlob, which call into libjvm. */
#ifndef HOTSPOT_DEOPTIMIZATION_H
#define HOTSPOT_DEOPTIMIZATION_H

#include "hotspot/code.h"
#include "hotspot/thread.h"

enum deoptimization_kind {
    DEOPTIMIZED_BY_TRAP,
    DEOPTIMIZED_FOR_OSR,      /* C1's code hands a loop over to better code */
    DEOPTIMIZED_BY_PREDICATE, /* a range check that C1 moved out of a loop has failed */
    DEOPTIMIZED_BY_PATCHING,  /* C1's code reached a field or class that it was not made for */
    DEOPTIMIZED_AS_INVALID,   /* its code was thrown away while it was on the stack */
    DEOPTIMIZED_ALONE,        /* its code stays in use, as for a debugger */
};

struct deoptimization {
    enum deoptimization_kind kind;
    struct frame_pointers frame;
    struct blob code;
    struct scope scope;
    const char *reason, *action; /* for a trap, in Flight Recorder's spelling */
};

/* Runs on the frame's thread, which counts as being in Java code: no JNI, no JVMTI, no waiting. */
typedef void deoptimization_observer(const struct deoptimization *deoptimization);

/* Takes any generated code that JVMTI announces, at any time and from any thread, and keeps the
 * two blobs. False if it is neither. */
bool deoptimization_offer_code(const char *name, uintptr_t code, size_t bytes);

/* C2 makes the trap blob when its first thread starts, which may be late or never. */
bool deoptimization_has_both_blobs(void);

/* Redirects the blobs that are known by now, or with NULL restores them. May be repeated from any
 * thread. False if one could not be redirected. */
bool deoptimization_observe(deoptimization_observer *observer);

#endif
