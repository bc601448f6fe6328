/* Writes a recording as the agent does, without a JVM, so that every run makes the same calls.
 *
 *     recorder_file_driver PATTERN MAX_BYTES EVENTS SITES
 *
 * Exception number n has the message "n" and some filling, and comes from site n % SITES: the
 * method `site<site>`, throwing `Problem<site % 3>`. The thread's depth peaks at 777, a third of
 * the way through, where there is a notice too. Prints the path, and the count after each flush. */
#include "journal/file/recording_file.h"
#include "journal/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct jfr_type event_throw = {
    .name = "jdk.JavaExceptionThrow",
    .kind = JFR_EVENT,
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD, FIELD_STACK_TRACE, {"message", &jfr_string},
               FIELD_POOLED("thrownClass", type_class, "Class")),
};

struct site {
    uint64_t stack;
    uint64_t thrown_class;
};

static struct recording_file *file;
static uint8_t bytes[4096];

static struct jfr_value text(const char *string)
{
    return (struct jfr_value){.text = string, .length = strlen(string)};
}

static uint64_t add_constant(const struct jfr_type *type, const struct jfr_value *values)
{
    static uint64_t last_key;
    size_t size = jfr_encode_fields(bytes, bytes + sizeof bytes, type, values) - bytes;
    recording_file_add_constant(file, type, ++last_key, bytes, size);
    return last_key;
}

static void add_event(const struct jfr_type *type, const struct jfr_value *values)
{
    size_t size = jfr_encode_event(bytes, bytes + sizeof bytes, type, values) - bytes;
    recording_file_add_events(file, bytes, size);
}

#define CONSTANT(type, ...) add_constant(&(type), (const struct jfr_value[8]){__VA_ARGS__})
#define EVENT(type, ...) add_event(&(type), (const struct jfr_value[8]){__VA_ARGS__})

static uint64_t symbol(const char *prefix, long number)
{
    char name[64];
    snprintf(name, sizeof name, number < 0 ? "%s" : "%s%ld", prefix, number);
    return CONSTANT(type_symbol, text(name));
}

static struct site define_site(long number)
{
    uint64_t owner = CONSTANT(type_class, {.key = 0}, {.key = symbol("Shop", -1)});
    uint64_t method = CONSTANT(type_method, {.key = owner}, {.key = symbol("site", number)},
                               {.key = symbol("()V", -1)});
    const struct jfr_value frame[] = {{.key = method},
                                      {.integer = 7},
                                      {.key = 0},
                                      {.key = CONSTANT(type_frame_type, text("Inlined"))}};
    const struct jfr_value frames[] = {{.items = frame}, {.items = frame}};
    uint64_t stack = CONSTANT(type_stack_trace, {.key = 0}, {.length = 2, .items = frames});
    return (struct site){stack,
                         CONSTANT(type_class, {.key = 0}, {.key = symbol("Problem", number % 3)})};
}

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state >> 33;
}

static void add_exception(long number, uint64_t thread, const struct site *site)
{
    char message[400];
    int length = snprintf(message, sizeof message, "%ld ", number);
    for (int end = length + (int)(next_random() % 300); length < end; length++)
        message[length] = (char)('a' + next_random() % 26); /* so that LZ4 gains little */
    EVENT(event_throw, {.integer = number}, {.key = thread}, {.key = site->stack},
          {.text = message, .length = length}, {.key = site->thrown_class});
}

static int record(long count, long site_count, struct site *sites)
{
    uint64_t thread = 0;
    int err = 0;
    for (long number = 0; number < count && !err; number++) {
        if (!thread)
            thread = CONSTANT(type_thread, text("main"), {.integer = 1}, text("main"), {.key = 1});
        struct site *site = &sites[number % site_count];
        if (!site->stack)
            *site = define_site(number % site_count);
        add_exception(number, thread, site);
        if (number % 100 == 0 || number == count / 3)
            EVENT(event_max_stack_depth, {.integer = number}, {.key = thread}, {.key = site->stack},
                  {.integer = number == count / 3 ? 777 : 5});
        if (number == count / 3)
            EVENT(event_notice, {.integer = number}, text("samples"), text("a third"));

        if (recording_file_wants_rotation(file)) {
            err = recording_file_rotate(file, number + 1);
            memset(sites, 0, site_count * sizeof *sites);
            thread = 0;
        } else if (next_random() % 150 == 0) {
            err = recording_file_flush(file, number + 1);
        } else {
            continue;
        }
        if (!err)
            printf("%ld\n", number + 1);
    }
    int close_err = recording_file_close(file, count);
    return err ? err : close_err;
}

int main(int argc, char **argv)
{
    enum { MAX_SITES = 20000 };
    static struct site sites[MAX_SITES];
    if (argc != 5 || strtol(argv[4], NULL, 10) > MAX_SITES)
        return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct jfr_clock clock = {INT64_C(1700000000000000000), 0, 1000};
    int err = recording_file_open(argv[1], strtoull(argv[2], NULL, 10), &clock, &file);
    if (!err) {
        puts(recording_file_path(file));
        event_throw.id = JFR_FIRST_TYPE_ID;
        for (size_t i = 0; shared_types[i]; i++)
            shared_types[i]->id = JFR_FIRST_TYPE_ID + 1 + i;
        for (size_t i = 0; shared_types[i]; i++)
            recording_file_declare(file, shared_types[i]);
        recording_file_declare(file, &event_throw);
        err = record(strtol(argv[3], NULL, 10), strtol(argv[4], NULL, 10), sites);
    }
    if (err)
        fprintf(stderr, "%s\n", strerror(-err));
    return err != 0;
}
