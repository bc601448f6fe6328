/* Every kind of page. Each function opens one on the current screen. */
#ifndef TUI_PAGES_H
#define TUI_PAGES_H

#include "tui/session.h"

void overview_page_open(struct session *session);
void timeline_page_open(struct session *session);

/* A view's tables. The cursor starts on the row with the focus `wanted`, if that is set. */
void report_page_open(struct session *session, const char *title, const struct view *view,
                      int grouping, struct scope scope, struct focus wanted);

/* Without a focus, the flame graph of any type of event; with one, the tree of its callers. */
void tree_page_open(struct session *session, const char *title, struct scope scope);

void events_page_open(struct session *session, const char *title, struct scope scope);

/* The whole of a request's result, which is a sheet. */
void sheet_page_open(struct session *session, const char *title, struct request request);

/* A sheet of the request's `stack`. */
extern const struct work stack_work;

/* The struct report of the request's `view`: as a page's own, or to fill spare room. */
extern const struct work report_work, extra_report_work;

/* The struct timeline of the request's `axis`, with a lane for each thread in `texts`. */
extern const struct work timeline_work;

/* The result of report_work for the threads, whatever range and thread are selected. */
const struct table *threads_ask(struct session *session, struct answer *answer);

#endif
