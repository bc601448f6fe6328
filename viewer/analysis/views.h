/* Every named question that can be asked of a recording. */
#ifndef ANALYSIS_VIEWS_H
#define ANALYSIS_VIEWS_H

#include "analysis/table.h"

struct view {
    const char *name;
    const char *summary;
    const char *const *groupings; /* --by, ending in NULL, the default first; or NULL */
    struct report *(*build)(const struct query *query, int grouping);
};

/* overview, timeline, exceptions, deopts, depth, pauses, flame, events, startup, methods,
 * threads, classes, compilations and gc; a NULL name ends it. The rows of `threads` have the
 * thread's name in their first cell, and those of `events` the type's. */
extern const struct view views[];

const struct view *view_find(const char *name);

/* The grouping's index, or -1. */
int view_grouping(const struct view *view, const char *name);

#endif
