/* Writes types, constants and events as a JFR recording. */
#ifndef JFR_WRITER_H
#define JFR_WRITER_H

#include <jfr/encode.h>

/* Used by one thread at a time, never from a signal handler. It never aborts or prints.
 *
 * Functions returning int give 0 or a negative errno. After a failure every later call fails in
 * the same way, so checking the result of jfr_writer_close is enough. */
struct jfr_writer;

/* Ties ticks, the unit of event times, to the calendar. The first chunk starts at this instant. */
struct jfr_clock {
    int64_t start_epoch_ns;
    int64_t start_ticks;
    int64_t ticks_per_second;
};

/* A chunk that is about to leave a bounded file. */
struct jfr_dropped {
    const uint8_t *chunk; /* uncompressed, from its header on */
    size_t chunk_bytes;
    const uint8_t *summary; /* the chunk that summarizes those dropped before, likewise */
    size_t summary_bytes;   /* 0 the first time */
    int64_t start_ticks;    /* the time covered by all chunks dropped so far, this one included */
    int64_t end_ticks;
    size_t room_bytes; /* what the summary may take, its metadata included */
};

enum { JFR_SMALLEST_BOUND_BYTES = 1 << 20 };

/* Limits a file by dropping its oldest chunks, except those in its first eighth. */
struct jfr_bound {
    uint64_t max_bytes; /* 0 for no limit */
    /* Optional. Adds to `summary` what should be remembered of the dropped chunk and of the
     * previous summary, which it replaces. */
    int (*summarize)(void *context, const struct jfr_dropped *dropped, struct jfr_writer *summary);
    void *context;
};

struct jfr_writer_options {
    struct jfr_clock clock;
    bool lz4;               /* one LZ4 frame for each chunk: JMC reads that, the JDK does not */
    int64_t gmt_offset_ms;  /* the recording's time zone */
    struct jfr_bound bound; /* for jfr_writer_open only */
};

/* Writes to `fd`, an empty regular file open for reading and writing, which stays the caller's.
 * From this call's return on, the file is a valid recording at every instant. */
int jfr_writer_open(int fd, const struct jfr_writer_options *options, struct jfr_writer **out);

/* Takes one finished chunk; gives 0 or a negative errno. */
typedef int jfr_sink(void *context, const uint8_t *bytes, size_t size);

/* Keeps the open chunk in memory, and hands it to `sink` when it is finished. */
int jfr_writer_open_stream(jfr_sink *sink, void *context, const struct jfr_writer_options *options,
                           struct jfr_writer **out);

/* Declares `type` and all that it refers to, for this chunk and later ones. It may be called at any
 * time, and again. -EEXIST: another type has that id. -EINVAL: readers would refuse the type. */
int jfr_writer_declare(struct jfr_writer *writer, const struct jfr_type *type);

/* These declare `type` if need be. */
int jfr_writer_add_event(struct jfr_writer *writer, const struct jfr_type *type,
                         const struct jfr_value *values);

/* A chunk needs every constant that it uses, once, before or after the use. A key must keep its
 * meaning in later chunks; one that is left undefined, usually 0, reads as null. */
int jfr_writer_add_constant(struct jfr_writer *writer, const struct jfr_type *type, uint64_t key,
                            const struct jfr_value *values);
int jfr_writer_add_encoded_constant(struct jfr_writer *writer, const struct jfr_type *type,
                                    uint64_t key, const uint8_t *fields, size_t size);

/* Whole events from jfr_encode_event, back to back. The caller declares their types. */
int jfr_writer_add_encoded_events(struct jfr_writer *writer, const uint8_t *events, size_t size);

/* Makes all that was added readable at once. In a stream or with LZ4 only finishing the chunk
 * does that. */
int jfr_writer_flush(struct jfr_writer *writer, int64_t now_ticks);

/* Whether the open chunk has a good size. A bounded file stays within its bound as long as less
 * than an eighth of the bound is added between this turning true and the rotation. */
bool jfr_writer_wants_rotation(const struct jfr_writer *writer);

/* Finishes the open chunk and starts the next, which has no constants. */
int jfr_writer_rotate(struct jfr_writer *writer, int64_t now_ticks);

/* After a failure, forgets the events, constants and types that are not yet readable, and accepts
 * calls again. A file holds back a few kilobytes, so that an event can still say that the disk is
 * full. */
int jfr_writer_recover(struct jfr_writer *writer);

/* Finishes the last chunk. Only jfr_writer_free may follow. */
int jfr_writer_close(struct jfr_writer *writer, int64_t now_ticks);

/* Discards what is not yet readable. Accepts NULL. */
void jfr_writer_free(struct jfr_writer *writer);

#endif
