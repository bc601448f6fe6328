/* What the JDK and JMC make of the writer's files is tested in jvm/test_file_steps.py. */
#include <jfr/format.h>
#include <jfr/writer.h>

#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct jfr_type tick = {32, "test.Tick", JFR_EVENT,
                                     JFR_FIELDS({"startTime", &jfr_long}, {"text", &jfr_string})};
static const struct jfr_value values[] = {{.integer = 1}, {.text = "marker", .length = 6}};
static const struct jfr_writer_options options = {.clock = {5000000000, 100, 1000}};

static struct {
    uint8_t bytes[1 << 16];
    size_t size;
    int error;
} sunk;

static int sink(void *context, const uint8_t *bytes, size_t size)
{
    cr_assert(le(sz, sunk.size + size, sizeof sunk.bytes));
    memcpy(sunk.bytes + sunk.size, bytes, size);
    sunk.size += size;
    return sunk.error;
}

static struct jfr_writer *open_stream(const struct jfr_writer_options *chosen)
{
    struct jfr_writer *writer = NULL;
    cr_assert(zero(int, jfr_writer_open_stream(sink, NULL, chosen, &writer)));
    return writer;
}

static int64_t long_at(const uint8_t *bytes, int64_t offset)
{
    uint64_t value;
    memcpy(&value, bytes + offset, sizeof value);
    return (int64_t)be64toh(value);
}

Test(writer, headers_state_each_chunks_time_and_no_two_start_together)
{
    struct jfr_writer *writer = open_stream(&options);
    cr_assert(zero(int, jfr_writer_rotate(writer, 100)));
    cr_assert(zero(int, jfr_writer_close(writer, 2101)));
    jfr_writer_free(writer);

    const uint8_t *second = sunk.bytes + long_at(sunk.bytes, JFR_HEADER_SIZE);
    cr_expect(eq(int, memcmp(second, "FLR\0\0\2\0\1", 8), 0));
    cr_expect(eq(i64, long_at(sunk.bytes, JFR_HEADER_START_NS), 5000000000));
    cr_expect(eq(i64, long_at(second, JFR_HEADER_START_NS), 5001000000));
    cr_expect(eq(i64, long_at(second, JFR_HEADER_START_TICKS), 101));
    cr_expect(eq(i64, long_at(second, JFR_HEADER_DURATION_NS), 2000000000));
    cr_expect(eq(u8, sunk.bytes[JFR_HEADER_FLAGS], 1));
    cr_expect(eq(u8, second[JFR_HEADER_FLAGS], 3));
    cr_expect(eq(ptr, (void *)(second + long_at(second, JFR_HEADER_SIZE)), sunk.bytes + sunk.size));
}

Test(writer, lz4_blocks_are_independent)
{
    struct jfr_writer *writer = open_stream(&(struct jfr_writer_options){options.clock, true});
    cr_assert(zero(int, jfr_writer_close(writer, 200)));
    jfr_writer_free(writer);
    cr_expect(eq(int, memcmp(sunk.bytes, "\x04\x22\x4d\x18", 4), 0));
    cr_expect(eq(int, sunk.bytes[4] & 0x20, 0x20));
}

static int declare(const struct jfr_type *type)
{
    struct jfr_writer *writer = open_stream(&options);
    cr_assert(zero(int, jfr_writer_declare(writer, &tick)));
    int err = jfr_writer_declare(writer, type);
    jfr_writer_free(writer);
    return err;
}

Test(writer, refuses_types_that_readers_would)
{
    const struct jfr_type unnamed = {41};
    cr_expect(zero(int, declare(&tick)));
    cr_expect(zero(int, declare(&(struct jfr_type){40, "a.$b_1.é"})));
    cr_expect(eq(int, declare(&(struct jfr_type){32, "Other"}), -EEXIST));
    cr_expect(eq(int, declare(&(struct jfr_type){31, "Low"}), -EINVAL));
    cr_expect(eq(int, declare(&(struct jfr_type){40, "A", JFR_FIELDS({"f", &unnamed})}), -EINVAL));
    const char *names[] = {"", "a b", "a..b", "a.", "a.1", "a/b"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        cr_expect(eq(int, declare(&(struct jfr_type){40, names[i]}), -EINVAL), "%s", names[i]);
}

Test(writer, a_failure_stays_until_recovery_forgets_what_was_pending)
{
    struct jfr_writer *writer = open_stream(&options);
    cr_assert(zero(int, jfr_writer_add_event(writer, &tick, values)));
    cr_assert(eq(int, jfr_writer_declare(writer, &(struct jfr_type){32, "Other"}), -EEXIST));
    cr_expect(eq(int, jfr_writer_add_event(writer, &tick, values), -EEXIST));
    cr_expect(eq(int, jfr_writer_flush(writer, 200), -EEXIST));

    cr_assert(zero(int, jfr_writer_recover(writer)));
    cr_assert(zero(int, jfr_writer_close(writer, 200)));
    cr_expect(zero(ptr, memmem(sunk.bytes, sunk.size, "marker", 6)));
    cr_expect(eq(int, jfr_writer_add_event(writer, &tick, values), -EBADF));
    jfr_writer_free(writer);
}

Test(writer, a_sinks_failure_is_final)
{
    struct jfr_writer *writer = open_stream(&options);
    sunk.error = -EPIPE;
    cr_expect(eq(int, jfr_writer_rotate(writer, 200), -EPIPE));
    cr_expect(eq(int, jfr_writer_recover(writer), -EPIPE));
    jfr_writer_free(writer);
}

Test(writer, refuses_a_stopped_clock_and_a_tiny_bound)
{
    struct jfr_writer *writer = NULL;
    const struct jfr_writer_options tiny = {options.clock, .bound = {4096}};
    cr_expect(eq(int, jfr_writer_open(-1, &tiny, &writer), -EINVAL));
    cr_expect(eq(int, jfr_writer_open(-1, &(struct jfr_writer_options){0}, &writer), -EINVAL));
    cr_expect(eq(int, jfr_writer_open(-1, &options, &writer), -EBADF));
    cr_expect(zero(ptr, writer));
}

static int64_t size_of(int fd)
{
    struct stat status;
    cr_assert(zero(int, fstat(fd, &status)));
    return status.st_size;
}

Test(writer, a_closed_file_has_no_slack)
{
    int fd = memfd_create("recording", 0);
    struct jfr_writer *writer;
    cr_assert(zero(int, jfr_writer_open(fd, &options, &writer)));
    jfr_writer_add_event(writer, &tick, values);
    cr_assert(zero(int, jfr_writer_close(writer, 200)));
    jfr_writer_free(writer);

    uint8_t header[JFR_HEADER_BYTES];
    cr_assert(eq(i64, pread(fd, header, sizeof header, 0), sizeof header));
    cr_expect(eq(i64, long_at(header, JFR_HEADER_SIZE), size_of(fd)));
    cr_expect(lt(i64, size_of(fd), 2000));
    close(fd);
}

Test(writer, on_a_full_disk_a_last_event_fits_however_large_the_metadata)
{
    static char description[40000];
    memset(description, 'x', sizeof description - 1);
    const struct jfr_type wordy = {40, "test.Wordy", .description = description};
    const struct jfr_type late = {41, "test.Late"};
    int fd = memfd_create("recording", MFD_ALLOW_SEALING);
    struct jfr_writer *writer;
    cr_assert(zero(int, jfr_writer_open(fd, &options, &writer)));
    jfr_writer_declare(writer, &tick);
    jfr_writer_declare(writer, &wordy);
    cr_assert(zero(int, jfr_writer_flush(writer, 200)));

    cr_assert(zero(int, fcntl(fd, F_ADD_SEALS, F_SEAL_GROW)));
    jfr_writer_declare(writer, &late);
    cr_assert(eq(int, jfr_writer_flush(writer, 300), -EPERM));
    cr_assert(zero(int, jfr_writer_recover(writer)));
    jfr_writer_add_event(writer, &tick, values);
    cr_assert(zero(int, jfr_writer_close(writer, 300)));
    jfr_writer_free(writer);

    ssize_t size = pread(fd, sunk.bytes, sizeof sunk.bytes, 0);
    cr_assert(eq(i64, long_at(sunk.bytes, JFR_HEADER_SIZE), size));
    cr_expect(ne(ptr, memmem(sunk.bytes, size, "marker", 6), NULL));
    close(fd);
}

static int count_drop(void *context, const struct jfr_dropped *dropped, struct jfr_writer *summary)
{
    int *drops = context;
    cr_assert(eq(int, memcmp(dropped->chunk, "FLR", 4), 0));
    cr_assert(eq(int, dropped->summary_bytes > 0, (*drops)++ > 0));
    return jfr_writer_add_event(summary, &tick, values);
}

Test(writer, a_bounded_file_never_passes_its_bound_whatever_the_chunks_sizes)
{
    enum { BOUND = JFR_SMALLEST_BOUND_BYTES + 777 };
    static char text[BOUND / 8 - 100];
    unsigned seed = 1;
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)rand_r(&seed);

    for (int variant = 0; variant < 4; variant++) {
        int drops = 0;
        const struct jfr_writer_options bounded = {
            options.clock, variant & 1, .bound = {BOUND, variant & 2 ? count_drop : NULL, &drops}};
        int fd = memfd_create("recording", 0);
        struct jfr_writer *writer;
        cr_assert(zero(int, jfr_writer_open(fd, &bounded, &writer)));
        for (int64_t now = 100; now < 3000; now++) {
            size_t length = rand_r(&seed) % (now / 500 % 2 ? sizeof text : 500);
            jfr_writer_add_event(
                writer, &tick,
                (struct jfr_value[]){{.key = now}, {.text = text, .length = length}});
            bool rotates = jfr_writer_wants_rotation(writer) || rand_r(&seed) % 9 == 0;
            cr_assert(zero(int, (rotates ? jfr_writer_rotate : jfr_writer_flush)(writer, now)));
            cr_assert(le(i64, size_of(fd), BOUND));
        }
        cr_assert(zero(int, jfr_writer_close(writer, 3000)));
        cr_expect(eq(int, drops > 100, (variant & 2) != 0));
        jfr_writer_free(writer);
        close(fd);
    }
}
