/* What recording exceptions needs to know of HotSpot. */
#ifndef HOTSPOT_THROWABLES_H
#define HOTSPOT_THROWABLES_H

#include <jni.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Looks up the variables below. Needs vm_internals. */
void throwables_open(void);

/* Whether a fault of this JavaThread will become a StackOverflowError. Safe in signal handlers. */
bool throwables_is_overflow(uintptr_t thread, const siginfo_t *info);

/* How many StackOverflowErrors the JVM has thrown; 0 if libjvm is stripped. */
uint32_t throwables_overflow_count(void);

/* Keeps JVMTI's ResourceExhausted event from logging a line to standard output. */
bool throwables_quiet_exhaustion(JNIEnv *jni);

/* What the first redefinition after an attach does to compiled code. */
enum redefinition_cost {
    DISCARDS_DEPENDENTS, /* only the code that used the class */
    DISCARDS_REFERRERS,  /* only the code that names it; one that inlined it without trace stays */
    DISCARDS_ALL,
};

enum redefinition_cost throwables_redefinition_cost(void);

/* Goes around a redefinition to make it DISCARDS_REFERRERS: first with true, then with false. */
void throwables_spare_code(bool spare);

#endif
