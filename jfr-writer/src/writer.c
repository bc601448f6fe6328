#include <jfr/writer.h>

#include "catalog.h"
#include "file.h"
#include "frame.h"
#include "metadata.h"

#include <jfr/format.h>

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    BATCH_BYTES = 64 << 10,      /* gathered before a write */
    MAX_HIDDEN_BYTES = 64 << 20, /* flushed unasked, because a pad's size is limited */
    MAX_CHUNK_BYTES = INT32_MAX, /* JMC's limit */
};

struct jfr_writer {
    struct jfr_writer_options options;
    jfr_sink *sink; /* without one, chunks go to `file` */
    void *sink_context;
    struct jfrw_file file;
    bool in_place; /* the open chunk is in the file, rather than whole in `body` */
    int error;
    bool between_chunks;

    struct jfrw_catalog catalog;
    size_t described_count; /* types in the open chunk's metadata */
    bool has_flushed;       /* the open chunk, in place */
    size_t constant_bytes;  /* waiting in the catalog */

    struct jfrw_header header;
    int64_t now_ticks;
    struct jfrw_buffer body;
    int64_t body_offset; /* of `body` in the chunk */
};

static int fail(struct jfr_writer *writer, int err)
{
    if (!writer->error)
        writer->error = !err && writer->body.failed ? -ENOMEM : err;
    return writer->error;
}

static int64_t position(const struct jfr_writer *writer)
{
    return writer->body_offset + (int64_t)writer->body.size;
}

static int64_t ticks_to_ns(const struct jfr_writer *writer, int64_t ticks)
{
    return (int64_t)((__int128_t)ticks * 1000000000 / writer->options.clock.ticks_per_second);
}

/* Forgets all that is not readable yet. */
static void reset_body(struct jfr_writer *writer)
{
    jfrw_catalog_forget_constants(&writer->catalog);
    writer->constant_bytes = 0;
    writer->described_count = SIZE_MAX;
    writer->body.size = 0;
    writer->body.failed = false;
    if (writer->in_place) {
        writer->header = writer->file.header;
        writer->body_offset = jfrw_file_first_hidden(&writer->file);
    } else {
        writer->header.checkpoint = 0;
        jfrw_buffer_append(&writer->body, (uint8_t[JFR_HEADER_BYTES]){0}, JFR_HEADER_BYTES);
    }
}

static struct jfrw_header header_at(const struct jfr_writer *writer, int64_t ticks)
{
    const struct jfr_clock *clock = &writer->options.clock;
    return (struct jfrw_header){
        .start_ns = clock->start_epoch_ns + ticks_to_ns(writer, ticks - clock->start_ticks),
        .start_ticks = ticks,
        .ticks_per_second = clock->ticks_per_second,
    };
}

/* The first tick that gives a later start time than `ticks`. JMC silently drops a chunk that
 * starts in the same nanosecond as another. */
static int64_t tick_after(const struct jfr_writer *writer, int64_t ticks)
{
    return ticks + howmany(writer->options.clock.ticks_per_second, 1000000000);
}

static int begin_chunk(struct jfr_writer *writer, int64_t ticks)
{
    writer->header = header_at(writer, ticks);
    writer->now_ticks = ticks;
    writer->has_flushed = false;
    int err = writer->in_place ? jfrw_file_begin(&writer->file, &writer->header) : 0;
    reset_body(writer);
    writer->between_chunks = err != 0;
    return fail(writer, err);
}

static struct jfr_writer *new_writer(const struct jfr_writer_options *options)
{
    struct jfr_writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return NULL;
    writer->options = *options;
    uint64_t max_bytes = options->bound.max_bytes;
    writer->file.ring.max_bytes = max_bytes ? (int64_t)MIN(max_bytes, INT64_MAX) : INT64_MAX;
    if (options->clock.ticks_per_second <= 0 || (max_bytes && max_bytes < JFR_SMALLEST_BOUND_BYTES))
        writer->error = -EINVAL;
    return writer;
}

static int finish_opening(struct jfr_writer *writer, int64_t ticks, struct jfr_writer **out)
{
    int err = writer->error ? writer->error : begin_chunk(writer, ticks);
    if (err)
        jfr_writer_free(writer);
    else
        *out = writer;
    return err;
}

int jfr_writer_open_stream(jfr_sink *sink, void *context, const struct jfr_writer_options *options,
                           struct jfr_writer **out)
{
    struct jfr_writer *writer = new_writer(options);
    if (!writer)
        return -ENOMEM;
    writer->sink = sink;
    writer->sink_context = context;
    return finish_opening(writer, options->clock.start_ticks, out);
}

static int append_to_buffer(void *buffer, const uint8_t *bytes, size_t size)
{
    jfrw_buffer_append(buffer, bytes, size);
    return ((struct jfrw_buffer *)buffer)->failed ? -ENOMEM : 0;
}

static int end_chunk(struct jfr_writer *writer, int64_t now_ticks, bool last);

static int summarize(void *context, const struct jfr_dropped *dropped, struct jfrw_buffer *out)
{
    const struct jfr_writer *writer = context;
    struct jfr_writer_options options = writer->options;
    options.lz4 = false;
    options.clock.start_ticks = dropped->start_ticks;
    options.clock.start_epoch_ns = header_at(writer, dropped->start_ticks).start_ns;

    struct jfr_writer *summary;
    int err = jfr_writer_open_stream(append_to_buffer, out, &options, &summary);
    if (err)
        return err;
    fail(summary, options.bound.summarize(options.bound.context, dropped, summary));
    err = end_chunk(summary, dropped->end_ticks, false);
    jfr_writer_free(summary);
    return err;
}

int jfr_writer_open(int fd, const struct jfr_writer_options *options, struct jfr_writer **out)
{
    struct jfr_writer *writer = new_writer(options);
    if (!writer)
        return -ENOMEM;
    struct jfrw_ring *ring = &writer->file.ring;
    ring->disk.fd = fd;
    ring->disk.lz4 = options->lz4;
    ring->summarize = options->bound.summarize ? summarize : NULL;
    ring->context = writer;
    writer->in_place = !options->lz4;

    int64_t ticks = options->clock.start_ticks;
    if (!writer->error) {
        struct jfrw_header first = header_at(writer, ticks);
        fail(writer, jfrw_file_create(&writer->file, &first, options->gmt_offset_ms));
    }
    /* A compressed file already has a chunk, a blank one. */
    return finish_opening(writer, options->lz4 ? tick_after(writer, ticks) : ticks, out);
}

int jfr_writer_declare(struct jfr_writer *writer, const struct jfr_type *type)
{
    return writer->error ? writer->error : fail(writer, jfrw_catalog_add(&writer->catalog, type));
}

static struct jfrw_declared *declared(struct jfr_writer *writer, const struct jfr_type *type)
{
    if (writer->error)
        return NULL;
    struct jfrw_declared *found = jfrw_catalog_find(&writer->catalog, type);
    if (!found && jfr_writer_declare(writer, type) == 0)
        found = jfrw_catalog_find(&writer->catalog, type);
    return found;
}

static void append_checkpoint(struct jfr_writer *writer)
{
    int64_t previous = writer->header.checkpoint;
    writer->header.checkpoint = position(writer);
    jfrw_catalog_checkpoint(&writer->catalog, writer->now_ticks,
                            previous ? previous - position(writer) : 0, &writer->body);
    writer->constant_bytes = 0;
}

static int write_hidden(struct jfr_writer *writer, const uint8_t *bytes, size_t size)
{
    if (fail(writer, 0))
        return writer->error;
    int err = jfrw_file_write_hidden(&writer->file, writer->body_offset, bytes, size);
    writer->body_offset += (int64_t)size;
    return fail(writer, err);
}

static int write_body(struct jfr_writer *writer)
{
    size_t size = writer->body.size;
    writer->body.size = 0;
    return size ? write_hidden(writer, writer->body.data, size) : fail(writer, 0);
}

/* Keeps memory small, after something was added. */
static int settle(struct jfr_writer *writer)
{
    if (writer->constant_bytes >= BATCH_BYTES)
        append_checkpoint(writer);
    if (position(writer) > MAX_CHUNK_BYTES - MAX_HIDDEN_BYTES)
        return fail(writer, -EFBIG);
    if (writer->in_place && position(writer) - writer->file.pad >= MAX_HIDDEN_BYTES)
        return jfr_writer_flush(writer, writer->now_ticks);
    if (writer->in_place && writer->body.size >= BATCH_BYTES)
        return write_body(writer);
    return fail(writer, 0);
}

typedef uint8_t *encoder(uint8_t *out, const uint8_t *end, const struct jfr_type *type,
                         const struct jfr_value *values);

static void append_encoded(struct jfrw_buffer *buffer, encoder *encode, const struct jfr_type *type,
                           const struct jfr_value *values)
{
    uint8_t *out;
    for (size_t room = 64; (out = jfrw_buffer_reserve(buffer, room));
         room = 2 * (buffer->capacity - buffer->size)) {
        out = encode(out, buffer->data + buffer->capacity, type, values);
        if (out) {
            buffer->size = out - buffer->data;
            return;
        }
    }
}

int jfr_writer_add_event(struct jfr_writer *writer, const struct jfr_type *type,
                         const struct jfr_value *values)
{
    if (type->kind != JFR_EVENT || !declared(writer, type))
        return fail(writer, -EINVAL);
    append_encoded(&writer->body, jfr_encode_event, type, values);
    return settle(writer);
}

int jfr_writer_add_encoded_events(struct jfr_writer *writer, const uint8_t *events, size_t size)
{
    if (writer->error)
        return writer->error;
    if (writer->in_place && size >= BATCH_BYTES / 4) {
        write_body(writer);
        if (write_hidden(writer, events, size))
            return writer->error;
    } else {
        jfrw_buffer_append(&writer->body, events, size);
    }
    return settle(writer);
}

static int add_constant(struct jfr_writer *writer, const struct jfr_type *type, uint64_t key,
                        const struct jfr_value *values, const uint8_t *fields, size_t size)
{
    struct jfrw_declared *pool = declared(writer, type);
    if (!pool)
        return writer->error;
    size_t before = pool->constants.size;
    jfrw_buffer_append_varint(&pool->constants, key);
    if (values)
        append_encoded(&pool->constants, jfr_encode_fields, type, values);
    else
        jfrw_buffer_append(&pool->constants, fields, size);
    pool->constant_count++;
    writer->constant_bytes += pool->constants.size - before;
    return pool->constants.failed ? fail(writer, -ENOMEM) : settle(writer);
}

int jfr_writer_add_constant(struct jfr_writer *writer, const struct jfr_type *type, uint64_t key,
                            const struct jfr_value *values)
{
    return add_constant(writer, type, key, values, NULL, 0);
}

int jfr_writer_add_encoded_constant(struct jfr_writer *writer, const struct jfr_type *type,
                                    uint64_t key, const uint8_t *fields, size_t size)
{
    return add_constant(writer, type, key, NULL, fields, size);
}

/* Adds what the events so far need in order to be read. */
static int complete_body(struct jfr_writer *writer)
{
    if (writer->described_count != writer->catalog.count) {
        writer->described_count = writer->catalog.count;
        writer->header.metadata = position(writer);
        jfrw_metadata_append(&writer->catalog, writer->now_ticks, writer->options.gmt_offset_ms,
                             &writer->body);
    }
    if (writer->constant_bytes || !writer->header.checkpoint)
        append_checkpoint(writer);
    writer->header.duration_ns =
        ticks_to_ns(writer, writer->now_ticks - writer->header.start_ticks);
    return fail(writer, 0);
}

int jfr_writer_flush(struct jfr_writer *writer, int64_t now_ticks)
{
    writer->now_ticks = MAX(writer->now_ticks, now_ticks);
    if (writer->error || !writer->in_place || complete_body(writer))
        return writer->error;
    int err = jfrw_file_commit(&writer->file, &writer->header, writer->body_offset, &writer->body);
    writer->body.size = 0;
    writer->body_offset = jfrw_file_first_hidden(&writer->file);
    if (!err) {
        jfrw_catalog_mark_readable(&writer->catalog);
        writer->has_flushed = true;
    }
    return fail(writer, err);
}

bool jfr_writer_wants_rotation(const struct jfr_writer *writer)
{
    return position(writer) + (int64_t)writer->constant_bytes >=
           jfrw_ring_chunk_bytes(writer->file.ring.max_bytes, writer->options.lz4);
}

static int seal_body(struct jfr_writer *writer, bool last)
{
    if (complete_body(writer))
        return writer->error;
    writer->header.size = position(writer);
    writer->header.last = last;
    jfrw_header_put(writer->body.data, &writer->header);
    return fail(writer, writer->options.lz4 ? jfrw_frame_compress(&writer->body) : 0);
}

static int end_chunk(struct jfr_writer *writer, int64_t now_ticks, bool last)
{
    if (jfr_writer_flush(writer, now_ticks) || (!writer->in_place && seal_body(writer, last)))
        return writer->error;
    if (writer->sink) {
        writer->between_chunks = true;
        return fail(writer,
                    writer->sink(writer->sink_context, writer->body.data, writer->body.size));
    }

    struct jfrw_file *file = &writer->file;
    int64_t end;
    if (!writer->in_place && fail(writer, jfrw_file_put_frame(file, &writer->body, &end)))
        return writer->error;
    writer->between_chunks = true;
    if (writer->in_place && fail(writer, jfrw_file_end(file, last, &end)))
        return writer->error;
    if (last)
        return fail(writer, jfrw_ring_finish(&file->ring, end));
    return fail(writer,
                jfrw_ring_advance(&file->ring, end, writer->header.start_ticks, writer->now_ticks));
}

int jfr_writer_rotate(struct jfr_writer *writer, int64_t now_ticks)
{
    if (end_chunk(writer, now_ticks, false))
        return writer->error;
    return begin_chunk(writer,
                       MAX(writer->now_ticks, tick_after(writer, writer->header.start_ticks)));
}

int jfr_writer_recover(struct jfr_writer *writer)
{
    if (writer->between_chunks || !writer->error)
        return writer->error;
    writer->error = writer->sink ? 0 : jfrw_file_roll_back(&writer->file);
    reset_body(writer);
    /* The spare room may be too small for the metadata to be written again. */
    if (writer->has_flushed) {
        jfrw_catalog_forget_unreadable(&writer->catalog);
        writer->described_count = writer->catalog.count;
    }
    return fail(writer, 0);
}

int jfr_writer_close(struct jfr_writer *writer, int64_t now_ticks)
{
    int err = end_chunk(writer, now_ticks, true);
    fail(writer, -EBADF);
    return err;
}

void jfr_writer_free(struct jfr_writer *writer)
{
    if (!writer)
        return;
    jfrw_catalog_free(&writer->catalog);
    jfrw_buffer_free(&writer->body);
    jfrw_ring_free(&writer->file.ring);
    free(writer);
}
