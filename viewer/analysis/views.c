#include "analysis/views.h"

#include "analysis/account.h"
#include "analysis/reports.h"

#include <string.h>

#define BY(...) ((const char *const[]){__VA_ARGS__, NULL})

const struct view views[] = {
    {"overview", "What deserves attention, worst first", NULL, overview_report},
    {"timeline", "CPU, classes, exceptions, deopts, depth and pauses over time", NULL,
     timeline_report},
    {"exceptions", "Exceptions by type and the first frame of your own code",
     BY("code", "site", "type", "message", "thread", "catch"), exceptions_report},
    {"deopts", "Deoptimizations, ranked by compilations lost", BY("site", "method", "reason"),
     deopts_report},
    {"depth", "Each thread's deepest stack", NULL, depth_report},
    {"pauses", "Safepoints and GC pauses, and who was late for them", BY("pause", "operation"),
     pauses_report},
    {"flame", "The call tree of the samples, or of --events TYPE", BY("callees", "callers"),
     flame_report},
    {"events", "The event types in the recording", NULL, event_types_report},
    {"startup", "Where the main thread's time went", NULL, startup_report},
    {"methods", "The methods that ran most", BY("method", "line", "code", "package"),
     methods_report},
    {"threads", "What each thread did", NULL, threads_report},
    {"classes", "Loaded classes", BY("library", "package", "class", "thread"), classes_report},
    {"compilations", "JIT compilations", BY("method", "level"), compilations_report},
    {"gc", "Garbage collections", BY("cause", "collection"), gc_report},
    {NULL},
};

const struct view *view_find(const char *name)
{
    for (const struct view *view = views; view->name; view++)
        if (!strcmp(view->name, name))
            return view;
    return NULL;
}

int view_grouping(const struct view *view, const char *name)
{
    for (int i = 0; view->groupings && view->groupings[i]; i++)
        if (!strcmp(view->groupings[i], name))
            return i;
    return -1;
}
