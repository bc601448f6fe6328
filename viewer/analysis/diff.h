/* What changed between two recordings. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "analysis/table.h"

struct diff;

struct diff *diff_new(const struct query *before, const struct query *after);
void diff_free(struct diff *diff);

/* The changes, largest first, and each topic's totals. The diff owns it. */
const struct report *diff_report(const struct diff *diff);

/* How much worse one topic may get. */
struct gate {
    int topic;
    bool any_new; /* no row may appear that was not there before */
    bool relative;
    double allowance; /* a fraction if relative; else in the topic's unit */
};

/* "exceptions=10%", "startup=200ms", "deopts=5", "exceptions=new", or a bare topic, which allows
 * no growth at all. */
bool gate_parse(const char *text, struct gate *gate, GError **error);

/* Why the gate fails, or NULL. A topic that either recording lacks fails too, since a check that
 * cannot be made must not pass. The caller frees it. */
char *gate_check(const struct diff *diff, const struct gate *gate);

/* A name without what differs from run to run: the numbers of lambdas, proxies, accessors and
 * other generated classes. The caller frees it. */
char *diff_stable_name(const char *name);

#endif
