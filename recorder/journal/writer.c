#include "journal/writer.h"

#include "journal/clock.h"
#include "journal/file/recording_file.h"
#include "journal/lane.h"
#include "journal/native_names.h"
#include "journal/pages.h"
#include "journal/types.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TYPES = 128, POLL_US = 200 };
/* Ticks come fast at first, so that what they measure can explain a short start-up. */
#define FIRST_TICK_NS (20 * MILLISECOND_NS)
#define TICK_NS (400 * MILLISECOND_NS)
#define LANE_PATIENCE_NS (2 * SECOND_NS)

static struct writer_plan plan;
static struct recording_file *file;
static struct generation *generation;
static struct lane *own_lane; /* for deferred constants, in the generation being written */
static uint64_t lost_bytes;
static int error;
static _Atomic uint64_t rounds;

static pthread_mutex_t declaring = PTHREAD_MUTEX_INITIALIZER;
static const struct jfr_type *types[MOST_TYPES];
static _Atomic size_t type_count; /* released after the type's slot */
static size_t types_in_file;

static bool add_type(struct jfr_type *type)
{
    static uint64_t next_id = JFR_FIRST_TYPE_ID;
    pthread_mutex_lock(&declaring);
    size_t index = 0;
    while (index < type_count && types[index] != type)
        index++;
    bool added = index == type_count && index < MOST_TYPES;
    if (added) {
        if (!type->id)
            type->id = next_id++;
        types[index] = type;
        type_count++;
    }
    pthread_mutex_unlock(&declaring);
    return added;
}

void journal_declare_unused(struct jfr_type *type)
{
    add_type(type);
}

static void record_enabled(const struct jfr_type *type)
{
    if (type->kind == JFR_EVENT)
        JOURNAL_RECORD(&event_active_setting, {.integer = journal_now()}, {.key = type->id},
                       journal_text("enabled"), journal_text("true"));
}

void journal_declare(struct jfr_type *type)
{
    if (add_type(type))
        record_enabled(type);
}

static void check(int result)
{
    if (!error)
        error = result;
}

static void add_events(const uint8_t *events, size_t size)
{
    check(recording_file_add_events(file, events, size));
}

/* For events of numbers alone, which must not depend on there being room in a lane. */
static void add_event(const struct jfr_type *type, const struct jfr_value *values)
{
    uint8_t bytes[128];
    add_events(bytes, jfr_encode_event(bytes, bytes + sizeof bytes, type, values) - bytes);
}

static void add_exception_count(int64_t now, uint64_t keys, uint64_t count)
{
    if (count)
        add_event(&event_exception_count, (const struct jfr_value[]){{.integer = now},
                                                                     {.key = keys >> 32},
                                                                     {.key = (uint32_t)keys},
                                                                     {.key = count}});
}

static void add_losses(int64_t now)
{
    if (atomic_exchange(&generation->has_tallies, false))
        for (struct tally *tally = generation->tallies; tally < generation->tallies + TALLY_SITES;
             tally++) {
            /* The keys are set before the first count. */
            uint64_t count = tally->count ? atomic_exchange(&tally->count, 0) : 0;
            add_exception_count(now, tally->keys, count);
        }
    add_exception_count(now, 0, atomic_exchange(&losses.exceptions, 0));

    uint64_t bytes = atomic_exchange(&losses.bytes, 0), events = atomic_exchange(&losses.events, 0);
    lost_bytes += bytes;
    if (bytes || events)
        add_event(&event_data_loss,
                  (const struct jfr_value[]){
                      {.integer = now}, {.key = bytes}, {.key = lost_bytes}, {.key = events}});
}

static void add_peaks(void)
{
    for (int i = 0; i < PEAKS; i++) {
        struct peak *peak = &generation->peaks[i];
        if (atomic_flag_test_and_set(&peak->busy))
            continue;
        if (peak->owner) {
            uint64_t key = generation_new_key(&type_stack_trace);
            check(recording_file_add_constant(file, &type_stack_trace, key,
                                              generation->peak_stacks[i], peak->size));
            add_event(&event_max_stack_depth, (const struct jfr_value[]){{.integer = peak->time},
                                                                         {.key = peak->thread_key},
                                                                         {.key = key},
                                                                         {.integer = peak->depth},
                                                                         {.integer = peak->exact}});
            pages_release(generation->peak_stacks[i], peak->size);
            peak->owner = NULL;
        }
        atomic_flag_clear(&peak->busy);
    }
}

static void add_constants(void)
{
    own_lane->generation = generation;
    for (bool defined_more = true; defined_more;) {
        defined_more = false;
        for (const struct backlog_entry *entry = generation_take_constants(generation); entry;
             entry = entry->next) {
            if (!entry->define) {
                check(recording_file_add_constant(file, entry->type, entry->key, entry->fields,
                                                  entry->size));
                continue;
            }
            uint64_t argument;
            memcpy(&argument, entry->fields, sizeof argument);
            entry->define(own_lane, entry->key, argument);
            defined_more = true;
        }
        native_names_define(own_lane);
    }
    generation_release_constants(generation);
}

/* Events go first: whatever constants and types they use were made before them. */
static void drain(bool ended)
{
    lanes_drain(generation, ended, add_events);
    add_losses(journal_now());
    add_peaks();
    add_constants();
    for (; types_in_file < type_count; types_in_file++)
        check(recording_file_declare(file, types[types_in_file]));
}

static size_t buffer_bytes(void)
{
    return plan.max_bytes / 16; /* what the file can take after it asks for a new chunk */
}

/* A lane's holder can be held up, by the scheduler or in a call of JVMTI. Meanwhile the old
 * generation's events still reach the file. False if the JVM is ending and it never came. */
static bool await_lanes(void)
{
    int64_t since = journal_now(), next_flush = since + TICK_NS;
    while (!lanes_have_switched()) {
        int64_t now = journal_now();
        if (writer_thread.stopping && now > since + LANE_PATIENCE_NS)
            return false;
        if (now > next_flush) {
            drain(false);
            check(recording_file_flush(file, now));
            next_flush = now + TICK_NS;
        }
        usleep(POLL_US);
    }
    return true;
}

static void replace_generation(struct generation *next)
{
    lanes_switch(next);
    bool ended = await_lanes();
    drain(ended);
    if (ended)
        generation_free(generation);
    generation = next;
}

static void write_round(void)
{
    drain(false);
    struct generation *next = NULL;
    if (generation_is_crowded(generation) || recording_file_wants_rotation(file))
        next = generation_new(buffer_bytes());
    if (next) {
        replace_generation(next);
        check(recording_file_rotate(file, journal_now()));
        drain(false);
    }
    check(recording_file_flush(file, journal_now()));
}

static void *run_writer(void *argument)
{
    struct worker *worker = argument;
    int64_t start = journal_now(), next_tick = start + FIRST_TICK_NS;
    int64_t end = plan.duration_ns ? start + plan.duration_ns : INT64_MAX;
    int64_t flush_by = start;
    bool reported = false;
    while (worker_sleep_until(worker, end < next_tick ? end : next_tick)) {
        int64_t now = journal_now();
        if (now >= next_tick) {
            plan.tick(now);
            int64_t pause = FIRST_TICK_NS + (now - start) / 8;
            next_tick = now + (pause < TICK_NS ? pause : TICK_NS);
        }
        if (worker->was_woken || next_tick > flush_by) {
            write_round();
            rounds++;
            flush_by = now + TICK_NS;
        }
        if (error && !reported) {
            plan.failed(recording_file_path(file), -error);
            reported = true;
            end = now;
        }
        if (now >= end) {
            plan.finish();
            end = INT64_MAX;
        }
    }

    replace_generation(NULL);
    if (error && !reported)
        plan.failed(recording_file_path(file), -error);
    int close_error = recording_file_close(file, journal_now());
    if (close_error && !error)
        plan.failed(plan.file, -close_error);
    lanes_close();
    return NULL;
}

int writer_open(const struct writer_plan *new_plan)
{
    if (!worker_stop(&writer_thread))
        return -EBUSY;
    plan = *new_plan;
    error = 0;
    lost_bytes = 0;
    type_count = types_in_file = 0;
    clock_start();
    if ((!own_lane && !(own_lane = pages_map(sizeof *own_lane))) || !lanes_open(buffer_bytes()) ||
        !(generation = generation_new(buffer_bytes())))
        return -ENOMEM;

    int64_t start = plan.from_launch ? 0 : journal_now();
    struct jfr_clock clock = {journal_origin_epoch_ns() + start, start, SECOND_NS};
    int result = recording_file_open(plan.file, plan.max_bytes, &clock, &file);
    if (result) {
        generation_free(generation);
        return result;
    }
    for (struct jfr_type *const *type = shared_types; *type; type++)
        add_type(*type);
    lanes_switch(generation);
    if (!worker_start(&writer_thread, "jfrtui writer", run_writer)) {
        lanes_switch(NULL);
        recording_file_close(file, journal_now());
        return -EAGAIN;
    }
    for (struct jfr_type *const *type = shared_types; *type; type++)
        record_enabled(*type);
    return 0;
}

const char *writer_path(void)
{
    return recording_file_path(file);
}

void writer_sync(void)
{
    /* The round under way may have begun before the last event. */
    int64_t deadline = journal_now() + LANE_PATIENCE_NS;
    for (uint64_t wanted = rounds + 2; rounds < wanted && journal_now() < deadline; usleep(POLL_US))
        journal_flush_soon();
}

void writer_close(void)
{
    worker_stop(&writer_thread);
}
