/* For the benchmark: `writer_throughput FILE COUNT` writes that many events of four fields. */
#include <jfr/writer.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct jfr_type order = {
    .id = JFR_FIRST_TYPE_ID,
    .name = "bench.Order",
    .kind = JFR_EVENT,
    JFR_FIELDS({"startTime", &jfr_long, .unit = JFR_TIMESTAMP_TICKS}, {"quantity", &jfr_int},
               {"number", &jfr_long}, {"item", &jfr_string}),
};

int main(int argc, char **argv)
{
    int fd = argc == 3 ? open(argv[1], O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    const struct jfr_writer_options options = {{INT64_C(1700000000000000000), 0, 1000000000}};
    struct jfr_writer *writer;
    if (fd < 0 || jfr_writer_open(fd, &options, &writer) < 0) {
        fputs("usage: writer_throughput FILE COUNT\n", stderr);
        return 2;
    }
    int64_t count = strtol(argv[2], NULL, 10);
    for (int64_t i = 0; i < count; i++) {
        const struct jfr_value values[] = {{.integer = 100 * i},
                                           {.integer = i % 1000},
                                           {.integer = i},
                                           {.text = "twenty characters...", .length = 20}};
        jfr_writer_add_event(writer, &order, values);
        if (i % 1024 == 0 && jfr_writer_wants_rotation(writer))
            jfr_writer_rotate(writer, 100 * i);
    }
    int err = jfr_writer_close(writer, 100 * count);
    jfr_writer_free(writer);
    if (err)
        fprintf(stderr, "%s: %s\n", argv[1], strerror(-err));
    return err != 0;
}
