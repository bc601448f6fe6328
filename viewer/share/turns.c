#include "share/turns.h"

#include <errno.h>

enum {
    /* Pieces under construction, beside that of the chunk whose turn it is. */
    MAX_EARLY_PIECES = 2,
    /* Finished pieces that await their turn, so that a long chunk leaves no worker idle. */
    MAX_HELD_BYTES = 40 << 20,
};

struct place {
    GQueue held; /* of GBytes */
    bool ended;
};

struct turns {
    jfr_sink *sink;
    void *context;
    const struct progress *progress;
    size_t chunk_count;

    GMutex lock; /* over the rest */
    GCond changed;
    size_t turn;
    struct place *places;
    size_t held_bytes;
    int piece_count;
    int error;
};

struct turns *turns_new(size_t chunk_count, jfr_sink *sink, void *context,
                        const struct progress *progress)
{
    struct turns turns = {sink, context, progress, chunk_count,
                          .places = g_new0(struct place, chunk_count + 1)};
    return g_memdup2(&turns, sizeof turns);
}

int turns_free(struct turns *turns)
{
    int error = turns->error;
    for (size_t i = turns->turn; i < turns->chunk_count; i++)
        g_queue_clear_full(&turns->places[i].held, (GDestroyNotify)g_bytes_unref);
    g_free(turns->places);
    g_free(turns);
    return error;
}

/* A cancelled scan leaves chunks unvisited, and nobody signals that. */
static void await_change(struct turns *turns)
{
    if (turns->progress && turns->progress->cancelled)
        turns->error = -ECANCELED;
    else
        g_cond_wait_until(&turns->changed, &turns->lock,
                          g_get_monotonic_time() + 50 * G_TIME_SPAN_MILLISECOND);
}

int turns_begin_piece(struct turns *turns, size_t chunk)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&turns->lock);
    while (!turns->error && chunk != turns->turn && turns->piece_count > MAX_EARLY_PIECES)
        await_change(turns);
    turns->piece_count += !turns->error;
    return turns->error;
}

void turns_end_piece(struct turns *turns)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&turns->lock);
    turns->piece_count--;
    g_cond_broadcast(&turns->changed);
}

static void pass_on(struct turns *turns, const uint8_t *bytes, size_t size)
{
    if (!turns->error)
        turns->error = turns->sink(turns->context, bytes, size);
}

int turns_write(struct turns *turns, size_t chunk, const uint8_t *bytes, size_t size)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&turns->lock);
    while (!turns->error && chunk != turns->turn && turns->held_bytes + size > MAX_HELD_BYTES)
        await_change(turns);
    if (turns->error || chunk == turns->turn) {
        pass_on(turns, bytes, size);
    } else {
        g_queue_push_tail(&turns->places[chunk].held, g_bytes_new(bytes, size));
        turns->held_bytes += size;
    }
    return turns->error;
}

void turns_end_chunk(struct turns *turns, size_t chunk, int error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&turns->lock);
    if (!turns->error)
        turns->error = error;
    turns->places[chunk].ended = true;
    while (turns->places[turns->turn].ended) {
        GQueue *held = &turns->places[++turns->turn].held;
        for (GBytes *piece; (piece = g_queue_pop_head(held)); g_bytes_unref(piece)) {
            pass_on(turns, g_bytes_get_data(piece, NULL), g_bytes_get_size(piece));
            turns->held_bytes -= g_bytes_get_size(piece);
        }
    }
    g_cond_broadcast(&turns->changed);
}
