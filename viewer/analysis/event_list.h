/* Single events, in any order and any number: only the rows asked for are decoded. */
#ifndef ANALYSIS_EVENT_LIST_H
#define ANALYSIS_EVENT_LIST_H

#include "analysis/table.h"

struct event_list;

/* The events of the query's focus, in time order. With a `limit` above 0, only the first. */
struct event_list *event_list_new(const struct query *query, size_t limit);
/* The events of the focus's type in one chunk: a way through any number in bounded memory. */
struct event_list *event_list_of_chunk(const struct query *query, size_t index);
void event_list_free(struct event_list *list);

size_t event_list_length(const struct event_list *list);

/* How many there are, whatever the limit. */
uint64_t event_list_total(const struct event_list *list);

/* Sorts by a column of event_list_page(), if there is one. If cancelled, gives false and keeps
 * the order. */
bool event_list_sort(struct event_list *list, size_t column, bool descending,
                     struct progress *progress);

/* A table of up to `count` rows from `first`, each with its stack. Every page has the same
 * columns. The caller frees it. */
struct table *event_list_page(struct event_list *list, size_t first, size_t count);

/* The reader's locator of one event, to show all its fields. */
uint64_t event_list_locator(const struct event_list *list, size_t index);

#endif
