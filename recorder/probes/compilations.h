/* What other probes need to know of compilations. */
#ifndef PROBES_COMPILATIONS_H
#define PROBES_COMPILATIONS_H

#include <jfr/type.h>

/* Declared by this probe's `prepare`. */
extern struct jfr_type type_compiler;

/* Has `observer` see each Method* and Klass* that new code from C2 refers to, inlined methods
 * included. It runs on a compiler thread, and may use the journal but not JNI. NULL stops. */
typedef void optimized_code_observer(const uintptr_t *metadata, size_t count);
void compilations_observe(optimized_code_observer *observer);

/* Goes around a retransformation of ours that makes the JVM throw away all compiled code: first
 * with false, then with true. */
void compilations_discard(bool finished);

/* Whether that is what happened to this code. */
bool compilations_was_discarded(int compile_id);

#endif
