/* How far a recording can be trusted on a topic: what was throttled, lost or never recorded. */
#ifndef ANALYSIS_COVERAGE_H
#define ANALYSIS_COVERAGE_H

#include "analysis/table.h"

enum topic {
    TOPIC_EXCEPTIONS,
    TOPIC_DEOPTS,
    TOPIC_SAMPLES,
    TOPIC_PAUSES,
    TOPIC_CLASSES,
    TOPIC_COMPILATIONS,
    TOPIC_GC,
    TOPIC_COUNT,
};

/* Returns whether the topic's counts are lower bounds, and notes why. `report` may be NULL. Call
 * it after visiting the topic's facts, when it costs no pass over the file. */
bool coverage_check(const struct query *query, enum topic topic, struct report *report);

/* The same for the sites where the JIT stopped creating exceptions, which affects only some rows.
 */
bool coverage_check_omitted(const struct query *query, struct report *report);

/* Notes the same of every topic that has events, and all that the recorder said about itself. */
void coverage_note_all(const struct query *query, struct report *report);

/* Notes why a report is empty: the selection, or which events are missing and how to get them. */
void coverage_note_empty(const struct query *query, enum topic index, struct report *report);

/* Whether the topic's events were being recorded, so that finding none means there were none. */
bool coverage_recorded(const struct query *query, enum topic topic);

/* Whether the exceptions are only a sample of those created. */
bool coverage_throttled(const struct model *model);

#endif
