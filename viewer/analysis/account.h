/* What happened in a range of time: `view startup`, and the pane below the timeline. */
#ifndef ANALYSIS_ACCOUNT_H
#define ANALYSIS_ACCOUNT_H

#include "analysis/table.h"

/* A few lines (char *), most telling first; release with g_ptr_array_unref().
 *   main spent 420 ms:  58% loading classes   22% Scanner.scan:140   11% waiting
 *   812 classes, most in org.hibernate   96 exceptions   3 deopts   1 GC of 12 ms
 * They follow the selected thread, else the main one, else all threads. */
GPtrArray *account_lines(const struct query *query);

/* The same in full, as tables. Without a range it covers the start-up. */
struct report *startup_report(const struct query *query, int grouping);

#endif
