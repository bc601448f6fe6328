#include "reader/scan.h"

#include "reader/decoding.h"

#include <sched.h>

enum { MOST_WORKERS = 64, BYTES_WORTH_A_WORKER = 256 << 10, CACHED_CHUNKS = 32 };

struct scan {
    struct recording *recording;
    scan_visitor *visit;
    void *context;
    struct progress *progress;
    atomic_size_t next_chunk;
    atomic_size_t next_worker;
};

static uint64_t total_bytes(const struct recording *recording)
{
    uint64_t total = 0;
    for (size_t i = 0; i < recording_chunk_count(recording); i++)
        total += recording_chunk(recording, i)->size_bytes;
    return total;
}

size_t scan_worker_count(const struct recording *recording)
{
    cpu_set_t cores;
    size_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    count = MIN(count, recording_chunk_count(recording));
    count = MIN(count, total_bytes(recording) / BYTES_WORTH_A_WORKER);
    return CLAMP(count, 1, MOST_WORKERS);
}

static void *work(void *data)
{
    struct scan *scan = data;
    size_t worker = scan->next_worker++;
    for (size_t index; !scan->progress->cancelled &&
                       (index = scan->next_chunk++) < recording_chunk_count(scan->recording);) {
        struct chunk *chunk = chunk_open(scan->recording, index);
        chunk->cancelled = &scan->progress->cancelled;
        scan->visit(chunk, worker, scan->context);
        scan->progress->done_bytes += chunk_info(chunk)->size_bytes;
        chunk_close(chunk);
    }
    return NULL;
}

bool scan_chunks(struct recording *recording, scan_visitor *visit, void *context,
                 struct progress *progress)
{
    struct progress unwatched = {0};
    struct scan scan = {recording, visit, context, progress ? progress : &unwatched};
    scan.progress->done_bytes = 0;
    scan.progress->total_bytes = total_bytes(recording);

    /* If a thread cannot be had, the others do its share. */
    GThread *helpers[MOST_WORKERS] = {0};
    size_t count = scan_worker_count(recording);
    for (size_t i = 1; i < count; i++)
        helpers[i] = g_thread_try_new("scan", work, &scan, NULL);
    work(&scan);
    for (size_t i = 1; i < count; i++)
        if (helpers[i])
            g_thread_join(helpers[i]);
    return !scan.progress->cancelled;
}

struct event_cache {
    struct recording *recording;
    struct chunk *chunks[CACHED_CHUNKS]; /* the last used first */
};

struct event_cache *event_cache_new(struct recording *recording)
{
    struct event_cache *cache = g_new0(struct event_cache, 1);
    cache->recording = recording;
    return cache;
}

void event_cache_free(struct event_cache *cache)
{
    for (size_t i = 0; cache && i < CACHED_CHUNKS; i++)
        chunk_close(cache->chunks[i]);
    g_free(cache);
}

bool event_cache_get(struct event_cache *cache, event_ref ref, struct event *event)
{
    size_t index = event_ref_chunk(ref), place = 0;
    if (index >= recording_chunk_count(cache->recording))
        return false;
    while (place < CACHED_CHUNKS - 1 && cache->chunks[place] &&
           cache->chunks[place]->index != index)
        place++;
    struct chunk *chunk = cache->chunks[place];
    if (!chunk || chunk->index != index) {
        chunk_close(chunk);
        chunk = chunk_open(cache->recording, index);
    }
    for (; place > 0; place--)
        cache->chunks[place] = cache->chunks[place - 1];
    cache->chunks[0] = chunk;
    return chunk_event_at(chunk, ref, event);
}
