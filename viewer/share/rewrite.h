/* Turns the selected events of a recording into chunks that the JDK and JMC read correctly. */
#ifndef SHARE_REWRITE_H
#define SHARE_REWRITE_H

#include "analysis/model.h"
#include "share/redaction.h"

#include <jfr/writer.h>

/* Works on all cores, and calls `sink` with one chunk at a time, in the input's order.
 * `redaction` may be NULL. Gives 0 or a negative errno: -ECANCELED if cancelled, -ENODATA if no
 * event is selected. */
int rewrite_recording(const struct query *query, struct redaction *redaction, bool lz4,
                      jfr_sink *sink, void *context);

#endif
