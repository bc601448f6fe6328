/* Events in the Trace Event format, which Perfetto and chrome://tracing open. */
#ifndef OUTPUT_EXPORT_TRACE_H
#define OUTPUT_EXPORT_TRACE_H

#include "analysis/model.h"

#include <stdio.h>

/* With an event type as the query's focus, only that type's events. */
void export_trace(FILE *out, const struct query *query);

#endif
