/* Writes three events to a new JFR file: `orders FILE`, then `jfr print FILE`. */
#include <jfr/writer.h>

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const struct jfr_type customer = {
    .id = JFR_FIRST_TYPE_ID,
    .name = "shop.Customer",
    JFR_FIELDS({"name", &jfr_string, "Name"}),
};

static const struct jfr_type order = {
    .id = JFR_FIRST_TYPE_ID + 1,
    .name = "shop.Order",
    .kind = JFR_EVENT,
    .label = "Order",
    .category = (const char *const[]){"Shop", NULL},
    JFR_FIELDS({"startTime", &jfr_long, "Start Time", .unit = JFR_TIMESTAMP_TICKS},
               {"duration", &jfr_long, "Duration", .unit = JFR_TIMESPAN_TICKS},
               {"customer", &customer, "Customer", .pooled = true},
               {"size", &jfr_long, "Size", .unit = JFR_BYTES}),
};

static int write_orders(int fd)
{
    /* A tick is a millisecond, counted from now. */
    const struct jfr_writer_options options = {
        .clock = {.start_epoch_ns = time(NULL) * INT64_C(1000000000), .ticks_per_second = 1000},
    };
    struct jfr_writer *writer;
    int err = jfr_writer_open(fd, &options, &writer);
    if (err)
        return err;

    const uint64_t key = 1;
    jfr_writer_add_constant(writer, &customer, key,
                            &(struct jfr_value){.text = "guest", .length = strlen("guest")});
    for (int64_t i = 0; i < 3; i++) {
        const struct jfr_value fields[] = {
            {.integer = 100 * i}, {.integer = 25}, {.key = key}, {.integer = 1024 << i}};
        jfr_writer_add_event(writer, &order, fields);
    }

    err = jfr_writer_close(writer, 300); /* reports any earlier failure too */
    jfr_writer_free(writer);
    return err;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: orders FILE\n", stderr);
        return 2;
    }
    int fd = open(argv[1], O_RDWR | O_CREAT | O_EXCL, 0600);
    if (fd < 0) {
        perror(argv[1]);
        return 1;
    }
    int err = write_orders(fd);
    close(fd);
    if (err)
        fprintf(stderr, "%s: %s\n", argv[1], strerror(-err));
    return err != 0;
}
