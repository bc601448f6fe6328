#include "share/rewrite.h"

#include "reader/scan.h"
#include "share/copier.h"
#include "share/turns.h"

#include <errno.h>
#include <malloc.h>

enum {
    /* A larger chunk is written in pieces, since each is built in memory. */
    PIECE_INPUT_BYTES = 16 << 20,
    /* Chunks whose clocks agree this well come from one JVM, and keep their ticks. */
    CLOCK_TOLERANCE_NS = 1000000,
};

struct rewrite {
    const struct query *query;
    struct redaction *redaction;
    struct layouts *layouts;
    bool lz4;
    struct turns *turns;

    /* The JDK converts all times with the first chunk's clock, so the output has only one. */
    const struct chunk_info *earliest;
    int64_t from_ns; /* since the epoch */
    int64_t to_ns;

    atomic_bool has_selected;
    GMutex lock; /* over the start times */
    GHashTable *start_times;
};

/* One input chunk's way into the output. */
struct task {
    struct rewrite *rewrite;
    struct copier_options options;
    struct copier *copier; /* NULL between pieces */
    struct clock clock;    /* of the ticks that are written */
    int64_t start_ns;
    int64_t end_ns;
};

/* JMC drops a chunk that starts in the same nanosecond as another. */
static int64_t unused_start(struct rewrite *rewrite, int64_t time_ns)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&rewrite->lock);
    int64_t *taken = g_hash_table_lookup(rewrite->start_times, &time_ns);
    int64_t start_ns = taken ? taken[1] : time_ns;
    while (g_hash_table_contains(rewrite->start_times, &start_ns))
        start_ns++;
    if (taken)
        taken[1] = start_ns; /* where the next search from this time begins */
    g_hash_table_add(rewrite->start_times,
                     g_memdup2((int64_t[]){start_ns, start_ns}, 2 * sizeof start_ns));
    return start_ns;
}

static struct jfr_writer_options writer_options(const struct task *task)
{
    int64_t start_ns = unused_start(task->rewrite, task->start_ns);
    return (struct jfr_writer_options){
        .clock = {start_ns, clock_ticks_at(&task->clock, start_ns), task->clock.ticks_per_second},
        .lz4 = task->rewrite->lz4,
        .gmt_offset_ms = chunk_schema(task->options.chunk)->utc_offset_ms,
    };
}

static int write_in_turn(void *context, const uint8_t *bytes, size_t size)
{
    const struct task *task = context;
    return turns_write(task->rewrite->turns, chunk_index(task->options.chunk), bytes, size);
}

static int begin_piece(struct task *task)
{
    int err = turns_begin_piece(task->rewrite->turns, chunk_index(task->options.chunk));
    struct jfr_writer_options options = writer_options(task);
    if (!err)
        err = jfr_writer_open_stream(write_in_turn, task, &options, &task->options.writer);
    if (err)
        return err;
    /* Those without events too: `jfr view` fails unless every type that it names is declared. */
    for (uint32_t i = 0; i < chunk_schema(task->options.chunk)->type_count; i++)
        jfr_writer_declare(task->options.writer, task->options.types[i].written);
    task->copier = copier_new(&task->options);
    return 0;
}

static int end_piece(struct task *task, int64_t end_ns)
{
    copier_free(g_steal_pointer(&task->copier));
    int err = jfr_writer_close(task->options.writer, clock_ticks_at(&task->clock, end_ns));
    jfr_writer_free(task->options.writer);
    turns_end_piece(task->rewrite->turns);
    return err;
}

static int64_t within_range(const struct rewrite *rewrite, int64_t time_ns)
{
    return CLAMP(time_ns, rewrite->from_ns, rewrite->to_ns);
}

static int64_t end_of(const struct chunk_info *info)
{
    return (int64_t)((uint64_t)info->start_ns + (uint64_t)info->duration_ns);
}

/* What describes the recording stays whatever is selected. Flight Recorder repeats it in every
 * chunk, and our agent may write it only once. */
static bool gives_context(const struct rewrite *rewrite, const struct event *event)
{
    const struct chunk_info *info = chunk_info(event->chunk);
    return info == rewrite->earliest || g_str_has_prefix(event->type->name, "jfrtui.") ||
           (info->start_ns < rewrite->to_ns && end_of(info) >= rewrite->from_ns);
}

static int copy_events(struct task *task, struct matcher *matcher, bool *has_selected)
{
    struct rewrite *rewrite = task->rewrite;
    size_t piece_bytes = 0;
    int err = 0;
    chunk_want_all(task->options.chunk);
    for (struct event event; !err && chunk_next(task->options.chunk, &event);) {
        int64_t start_ns = event.start_ns;
        if (!matcher || matcher_accepts(matcher, &event))
            *has_selected = true;
        else if (task->options.types[event.type->index].is_context &&
                 gives_context(rewrite, &event))
            start_ns = within_range(rewrite, MIN(start_ns, rewrite->to_ns - 1));
        else
            continue;

        if (piece_bytes >= PIECE_INPUT_BYTES) {
            err = end_piece(task, task->start_ns);
            piece_bytes = 0;
        }
        if (!err && !task->copier)
            err = begin_piece(task);
        if (!err)
            copier_add(task->copier, &event, start_ns);
        piece_bytes += event.size_bytes;
    }
    return task->copier ? end_piece(task, task->end_ns) : err;
}

static bool clocks_agree(const struct clock *a, const struct clock *b)
{
    double drift_ticks = (double)clock_ticks_at(a, b->start_ns) - (double)b->start_ticks;
    return a->ticks_per_second == b->ticks_per_second &&
           ABS(drift_ticks) * 1e9 / (double)a->ticks_per_second <= CLOCK_TOLERANCE_NS;
}

static void visit(struct chunk *chunk, size_t worker, void *context)
{
    struct rewrite *rewrite = context;
    const struct chunk_info *info = chunk_info(chunk);
    const struct clock *clock = &rewrite->earliest->clock;
    bool converts = !clocks_agree(clock, &info->clock);
    uint64_t last_key = chunk_index(chunk);
    struct task task = {
        .rewrite = rewrite,
        .options = {chunk, layouts_of(rewrite->layouts, info->schema), rewrite->redaction,
                    converts ? clock : NULL, .last_key = &last_key},
        .clock = converts ? *clock : info->clock,
        .start_ns = within_range(rewrite, info->start_ns),
        .end_ns = within_range(rewrite, end_of(info)),
    };
    const struct query *query = rewrite->query;
    struct matcher *matcher =
        selection_is_all(&query->selection) ? NULL : matcher_new(query->model, &query->selection);
    bool has_selected = false;
    int err = copy_events(&task, matcher, &has_selected);
    if (matcher)
        matcher_free(matcher);
    if (has_selected)
        rewrite->has_selected = true;
    turns_end_chunk(rewrite->turns, chunk_index(chunk), err);
}

static int64_t since_epoch(const struct query *query, int64_t time_ns)
{
    bool is_open = time_ns == INT64_MIN || time_ns == INT64_MAX;
    return is_open ? time_ns : model_about(query->model)->origin_ns + time_ns;
}

int rewrite_recording(const struct query *query, struct redaction *redaction, bool lz4,
                      jfr_sink *sink, void *context)
{
    /* Each piece reuses the pages of the last, instead of having the kernel clear new ones. */
    mallopt(M_MMAP_THRESHOLD, 2 * PIECE_INPUT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * PIECE_INPUT_BYTES);
    struct recording *recording = model_recording(query->model);
    struct rewrite rewrite = {
        query,
        redaction,
        layouts_new(recording, redaction),
        lz4,
        turns_new(recording_chunk_count(recording), sink, context, query->progress),
        .earliest = recording_chunk(recording, 0),
        .from_ns = since_epoch(query, query->selection.from_ns),
        .to_ns = since_epoch(query, query->selection.to_ns),
        .start_times = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    for (size_t i = 1; i < recording_chunk_count(recording); i++)
        if (recording_chunk(recording, i)->start_ns < rewrite.earliest->start_ns)
            rewrite.earliest = recording_chunk(recording, i);

    bool is_whole = scan_chunks(recording, visit, &rewrite, query->progress);
    int err = turns_free(rewrite.turns);
    g_hash_table_unref(rewrite.start_times);
    layouts_free(rewrite.layouts);
    if (!is_whole)
        return -ECANCELED;
    return err || rewrite.has_selected ? err : -ENODATA;
}
