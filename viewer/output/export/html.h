/* One page that needs nothing else: findings, timeline, flame graph, exceptions and tables. */
#ifndef OUTPUT_EXPORT_HTML_H
#define OUTPUT_EXPORT_HTML_H

#include "analysis/model.h"

#include <stdio.h>

/* The query's focus, if it has one, chooses the events of the flame graph. */
void export_html(FILE *out, const struct query *query, const char *title);

#endif
