#include "probes/probes.h"

/* The others need the threads' records. The exception probe follows those that watch the JVM, so
 * that they see what its patch causes. */
#define EACH_PROBE(PROBE)  \
    PROBE(threads)         \
    PROBE(phases)          \
    PROBE(listening)       \
    PROBE(information)     \
    PROBE(classes)         \
    PROBE(compilations)    \
    PROBE(deoptimizations) \
    PROBE(safepoints)      \
    PROBE(collections)     \
    PROBE(cpu)             \
    PROBE(samples)         \
    PROBE(workers)         \
    PROBE(exceptions)      \
    PROBE(exact_depth)     \
    PROBE(gdb)             \
    PROBE(stack_check)

#define DECLARE(name) extern const struct probe name##_probe;
#define ADDRESS(name) &name##_probe,

EACH_PROBE(DECLARE)
const struct probe *const probes[] = {EACH_PROBE(ADDRESS) NULL};
const size_t probe_count = sizeof probes / sizeof(struct probe *) - 1;
