/* Every probe. */
#ifndef PROBES_PROBES_H
#define PROBES_PROBES_H

#include "probes/probe.h"

/* In the order in which they start, ending in NULL. They stop in the reverse order. */
extern const struct probe *const probes[];
extern const size_t probe_count;

#endif
