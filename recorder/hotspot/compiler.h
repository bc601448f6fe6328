/* Sees each compilation end, by redirecting the call to CompileBroker::collect_statistics. JVMTI's
 * CompiledMethodLoad costs many times more, and knows neither durations nor failures. */
#ifndef HOTSPOT_COMPILER_H
#define HOTSPOT_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COMPILER_TOP_LEVEL = 4 };

struct compilation {
    uintptr_t method;
    int id, level;
    bool succeeded, is_osr;
    int64_t duration_ns;

    /* Zero if it failed, or if its code was thrown away at once: */
    size_t code_bytes;
    const uintptr_t *metadata; /* each Method* and Klass* that the code refers to */
    size_t metadata_count;
};

/* Runs on a compiler thread that is in the VM: no JNI, no JVMTI, no waiting. */
typedef void compilation_observer(const struct compilation *compilation);

/* NULL restores the call. False if it was not found, or could not be changed. */
bool compiler_observe(compilation_observer *observer);

/* "c1", "c2" or "jvmci". */
const char *compiler_name(int level);

#endif
