/* Reads all chunks of a recording on all cores, and single events at random. */
#ifndef READER_SCAN_H
#define READER_SCAN_H

#include "reader/chunk.h"

/* How many workers a scan of this recording uses: make that many states before, merge them after.
 */
size_t scan_worker_count(const struct recording *recording);

/* Called once for each chunk, which is open and has no type wanted. Calls with the same `worker`
 * never overlap, and get their chunks in rising order. */
typedef void scan_visitor(struct chunk *chunk, size_t worker, void *context);

/* Returns when all is visited, or with false when cancelled. `progress` may be NULL. */
bool scan_chunks(struct recording *recording, scan_visitor *visit, void *context,
                 struct progress *progress);

/* Keeps the chunks last used open, for tables that hold only references. For one thread. */
struct event_cache;

struct event_cache *event_cache_new(struct recording *recording);
/* Accepts NULL. Free it before recording_refresh. */
void event_cache_free(struct event_cache *cache);

/* `event` and its values are valid until the next call. */
bool event_cache_get(struct event_cache *cache, event_ref ref, struct event *event);

#endif
