/* Threads record through lanes that are too small for them, while this one plays the writer and
 * keeps changing the generation. Every exception must come out once, singly or counted, and each
 * key must be defined in the generation that used it, with the text that it stood for. */
#include "journal/lane.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, EVENTS_EACH = 60000, TEXTS = 300, MOST_KEYS = 1 << 22 };

static const struct jfr_type text_type = {.id = 40, JFR_FIELDS({"text", &jfr_string})};
static const struct jfr_type event_type = {
    .id = 41,
    .kind = JFR_EVENT,
    JFR_FIELDS({"number", &jfr_long}, {"text", &text_type, .pooled = true}),
};

static _Atomic int running = THREADS;
static uint64_t singles, counted;
/* By key: one more than the number that events used it for, and that its constant holds. */
static uint16_t used_for[MOST_KEYS], defined_as[MOST_KEYS];
static uint32_t used_keys[MOST_KEYS], used_count;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void *record(void *argument)
{
    for (int i = 0; i < EVENTS_EACH; i++) {
        char text[16];
        snprintf(text, sizeof text, "%d", i % TEXTS);
        struct lane *lane = journal_enter();
        require(lane != NULL, "a lane is free");
        uint64_t key = journal_name(lane, &text_type, text);
        const struct jfr_value values[] = {{.integer = i % TEXTS}, {.key = key}};
        journal_write_exception(lane, &event_type, values, key, 0);
        if (i % 1000 == 0) {
            struct peak peak = {.owner = argument, .depth = i, .size = sizeof text};
            generation_hold_peak(lane->generation, &peak, (uint8_t *)text);
            sched_yield();
        }
        journal_leave(lane);
    }
    running--;
    return NULL;
}

static uint64_t read_number(const uint8_t **at)
{
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

static void take_events(const uint8_t *at, size_t size)
{
    for (const uint8_t *end = at + size; at < end; singles++) {
        read_number(&at);
        require(read_number(&at) == event_type.id, "events are whole");
        uint64_t number = read_number(&at), key = read_number(&at);
        require(key && key < MOST_KEYS, "there is room for constants");
        if (!used_for[key])
            used_keys[used_count++] = key;
        require(!used_for[key] || used_for[key] == number + 1, "a key has one meaning");
        used_for[key] = number + 1;
    }
}

static void drain(struct generation *generation, bool ended)
{
    lanes_drain(generation, ended, take_events);
    for (const struct backlog_entry *entry = generation_take_constants(generation); entry;
         entry = entry->next) {
        char text[16] = "";
        memcpy(text, entry->fields + 2, entry->size - 2); /* after the tag and the length */
        defined_as[entry->key] = strtol(text, NULL, 10) + 1;
    }
    generation_release_constants(generation);
    for (uint32_t i = 0; i < used_count; i++)
        require(defined_as[used_keys[i]] == used_for[used_keys[i]], "a key is defined in time");
    for (int i = 0; i < TALLY_SITES; i++)
        counted += atomic_exchange(&generation->tallies[i].count, 0);
}

static struct generation *replace(struct generation *old, struct generation *next)
{
    lanes_switch(next);
    while (!lanes_have_switched())
        sched_yield();
    drain(old, true);
    generation_free(old);
    for (; used_count; used_count--)
        defined_as[used_keys[used_count - 1]] = used_for[used_keys[used_count - 1]] = 0;
    return next;
}

int main(void)
{
    require(lanes_open(THREADS / 2 * SEGMENT_BYTES), "the lanes open");
    struct generation *generation = generation_new(BACKLOG_BYTES);
    lanes_switch(generation);
    pthread_t threads[THREADS];
    char owners[THREADS];
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, record, &owners[i]) == 0, "a thread starts");

    for (uint64_t replaced_at = 0; running; sched_yield()) {
        drain(generation, false);
        if (singles + counted > replaced_at + EVENTS_EACH / 10) {
            generation = replace(generation, generation_new(BACKLOG_BYTES));
            replaced_at = singles + counted;
        }
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    replace(generation, NULL);

    printf("%lu written singly, %lu counted\n", singles, counted);
    require(singles + counted + losses.exceptions == THREADS * EVENTS_EACH, "none is lost");
    require(singles && counted, "both ways were taken");
    return EXIT_SUCCESS;
}
