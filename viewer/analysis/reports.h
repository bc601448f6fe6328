/* The analyses behind the table in views.c. `grouping` indexes the list beside each. */
#ifndef ANALYSIS_REPORTS_H
#define ANALYSIS_REPORTS_H

#include "analysis/table.h"

enum {
    EXCEPTIONS_BY_CODE,
    EXCEPTIONS_BY_SITE,
    EXCEPTIONS_BY_TYPE,
    EXCEPTIONS_BY_MESSAGE,
    EXCEPTIONS_BY_THREAD,
    EXCEPTIONS_BY_CATCH,
};
struct report *exceptions_report(const struct query *query, int grouping);
/* Whether a row of EXCEPTIONS_BY_CODE is the one for class-loader and reflection probing. */
bool exceptions_row_is_probing(const struct row *row);
bool exception_is_probing(struct model *model, const struct fact *fact);
/* Adds the table of EXCEPTIONS_BY_MESSAGE, and returns the number of exceptions. */
double messages_add_table(const struct query *query, struct report *report);

enum { DEOPTS_BY_SITE, DEOPTS_BY_METHOD, DEOPTS_BY_REASON };
struct report *deopts_report(const struct query *query, int grouping);
/* Of a row of DEOPTS_BY_METHOD. */
bool deopts_row_is_of_jdk(const struct row *row);
/* What a reason means, and whether it is normal. */
const char *deopt_reason_meaning(const char *reason);

enum { PAUSES_BY_PAUSE, PAUSES_BY_OPERATION };
struct report *pauses_report(const struct query *query, int grouping);

enum { FLAME_CALLEES, FLAME_CALLERS };
struct report *flame_report(const struct query *query, int grouping);

enum { METHODS_BY_METHOD, METHODS_BY_LINE, METHODS_BY_CODE, METHODS_BY_PACKAGE };
struct report *methods_report(const struct query *query, int grouping);

enum { CLASSES_BY_LIBRARY, CLASSES_BY_PACKAGE, CLASSES_BY_CLASS, CLASSES_BY_THREAD };
struct report *classes_report(const struct query *query, int grouping);
/* Of a loaded class: the first three parts of its package. */
struct key key_library(struct model *model, const struct fact *fact);

enum { COMPILATIONS_BY_METHOD, COMPILATIONS_BY_LEVEL };
struct report *compilations_report(const struct query *query, int grouping);

enum { GC_BY_CAUSE, GC_BY_COLLECTION };
struct report *gc_report(const struct query *query, int grouping);

struct mark;
/* The phase at which a server had started; false for any other program. */
bool startup_find_end(const struct query *query, struct mark *end);
/* The part of startup_report() that comes from samples: activities, places and initializers. */
struct report *startup_time_report(const struct query *query);

struct report *overview_report(const struct query *query, int grouping);
struct report *timeline_report(const struct query *query, int grouping);
void timeline_add_charts(const struct query *query, struct report *report);
struct report *depth_report(const struct query *query, int grouping);
struct report *event_types_report(const struct query *query, int grouping);
struct report *threads_report(const struct query *query, int grouping);

#endif
