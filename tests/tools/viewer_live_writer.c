/* Writes numbered events as the agent does, but flushing and rotating as fast as it can.
 * Usage: viewer_live_writer FILE MAX_BYTES
 * Each line of standard input is a number of flushes to make, and is answered by the events so far.
 */
#include <fcntl.h>
#include <jfr/writer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { EVENTS_IN_A_FLUSH = 20, FLUSHES_IN_A_CHUNK = 25, PAUSE_US = 200 };

static const struct jfr_type tick = {
    JFR_FIRST_TYPE_ID,
    "test.Tick",
    JFR_EVENT,
    JFR_FIELDS({"startTime", &jfr_long, .unit = JFR_TIMESTAMP_TICKS}, {"number", &jfr_long},
               {"name", &jfr_string, .pooled = true}),
};

/* Each event's name is its number, in a constant that comes with the same flush. */
static void add_tick(struct jfr_writer *writer, int64_t number)
{
    char name[32];
    struct jfr_value text = {.length = snprintf(name, sizeof name, "%ld", (long)number),
                             .text = name};
    jfr_writer_add_constant(writer, &jfr_string, number + 1, &text);
    jfr_writer_add_event(
        writer, &tick,
        (struct jfr_value[]){{.integer = number}, {.integer = number}, {.key = number + 1}});
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct jfr_writer_options options = {
        .clock = {1700000000000000000, 0, 1000},
        .lz4 = strstr(argv[1], ".lz4") != NULL,
        .bound.max_bytes = strtoull(argv[2], NULL, 10),
    };
    struct jfr_writer *writer;
    int fd = open(argv[1], O_RDWR | O_CREAT | O_EXCL, 0600);
    if (fd < 0 || flock(fd, LOCK_EX) != 0 || jfr_writer_open(fd, &options, &writer) != 0)
        return 1;

    int64_t count = 0;
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        for (long flushes = strtol(line, NULL, 10); flushes > 0; flushes--) {
            for (int i = 0; i < EVENTS_IN_A_FLUSH; i++)
                add_tick(writer, count++);
            if (count % (EVENTS_IN_A_FLUSH * FLUSHES_IN_A_CHUNK) == 0)
                jfr_writer_rotate(writer, count);
            else
                jfr_writer_flush(writer, count);
            usleep(PAUSE_US);
        }
        printf("wrote %ld\n", (long)count);
        fflush(stdout);
    }
    int result = jfr_writer_close(writer, count);
    jfr_writer_free(writer);
    return result != 0;
}
