#include "journal/file/recording_file.h"

#include "journal/file/file_name.h"
#include "journal/file/summary.h"
#include "journal/file/type_table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A compressed chunk reaches the file only when it ends, so this is what a kill can lose. */
enum { COMPRESSED_CHUNK_SECONDS = 30 };

struct recording_file {
    struct jfr_writer *writer;
    int fd;
    int error;
    struct type_table types;
    int64_t longest_chunk_ticks;
    int64_t chunk_start_ticks;
    int64_t flushed_ticks;
    char path[PATH_MAX];
};

static void free_file(struct recording_file *file)
{
    jfr_writer_free(file->writer);
    type_table_free(&file->types);
    free(file);
}

/* The file gets its name only once it is a valid recording. */
static int create(struct recording_file *file, const struct jfr_writer_options *options)
{
    char draft[PATH_MAX];
    file->fd = file_name_create_draft(file->path, draft);
    if (file->fd < 0)
        return file->fd;
    int err = jfr_writer_open(file->fd, options, &file->writer);
    if (!err)
        err = file_name_publish(draft, file->path);
    if (err) {
        unlink(draft);
        close(file->fd);
    }
    return err;
}

int recording_file_open(const char *pattern, uint64_t max_bytes, const struct jfr_clock *clock,
                        struct recording_file **out)
{
    struct recording_file *file = calloc(1, sizeof *file);
    if (!file)
        return -ENOMEM;
    struct tm now = {0};
    localtime_r(&(time_t){time(NULL)}, &now);
    const char *extension = strrchr(pattern, '.');
    const struct jfr_writer_options options = {
        .clock = *clock,
        .lz4 = extension && strcmp(extension, ".lz4") == 0,
        .gmt_offset_ms = now.tm_gmtoff * 1000,
        .bound = {max_bytes, summary_write, &file->types},
    };
    file->longest_chunk_ticks =
        options.lz4 ? COMPRESSED_CHUNK_SECONDS * clock->ticks_per_second : INT64_MAX;
    file->chunk_start_ticks = file->flushed_ticks = clock->start_ticks;

    int err = file_name_expand(pattern, &now, file->path);
    if (!err)
        err = create(file, &options);
    if (err)
        free_file(file);
    else
        *out = file;
    return err;
}

const char *recording_file_path(const struct recording_file *file)
{
    return file->path;
}

/* Ends the file at its last flush, with a notice that says why. */
static void give_up(struct recording_file *file)
{
    const struct jfr_type *notice = type_table_named(&file->types, "jfrtui.Notice");
    if (!notice || jfr_writer_recover(file->writer))
        return;
    char reason[128];
    char text[192];
    snprintf(text, sizeof text, "the recording ends early: %s",
             strerror_r(-file->error, reason, sizeof reason));
    const struct jfr_value values[] = {
        {.integer = file->flushed_ticks},
        {.text = "file", .length = strlen("file")},
        {.text = text, .length = strlen(text)},
    };
    jfr_writer_add_event(file->writer, notice, values);
    jfr_writer_close(file->writer, file->flushed_ticks);
}

static int check(struct recording_file *file, int err)
{
    if (err && !file->error) {
        file->error = err;
        give_up(file);
    }
    return file->error;
}

int recording_file_declare(struct recording_file *file, const struct jfr_type *type)
{
    if (file->error || check(file, jfr_writer_declare(file->writer, type)))
        return file->error;
    return check(file, type_table_add(&file->types, type));
}

int recording_file_add_constant(struct recording_file *file, const struct jfr_type *type,
                                uint64_t key, const uint8_t *fields, size_t size)
{
    if (file->error ||
        (!type_table_get(&file->types, type->id) && recording_file_declare(file, type)))
        return file->error;
    return check(file, jfr_writer_add_encoded_constant(file->writer, type, key, fields, size));
}

int recording_file_add_events(struct recording_file *file, const uint8_t *events, size_t size)
{
    if (file->error)
        return file->error;
    return check(file, jfr_writer_add_encoded_events(file->writer, events, size));
}

int recording_file_flush(struct recording_file *file, int64_t now_ticks)
{
    if (file->error || check(file, jfr_writer_flush(file->writer, now_ticks)))
        return file->error;
    file->flushed_ticks = now_ticks;
    return 0;
}

bool recording_file_wants_rotation(const struct recording_file *file)
{
    return !file->error &&
           (jfr_writer_wants_rotation(file->writer) ||
            file->flushed_ticks - file->chunk_start_ticks >= file->longest_chunk_ticks);
}

int recording_file_rotate(struct recording_file *file, int64_t now_ticks)
{
    if (file->error || check(file, jfr_writer_rotate(file->writer, now_ticks)))
        return file->error;
    file->chunk_start_ticks = file->flushed_ticks = now_ticks;
    return 0;
}

int recording_file_close(struct recording_file *file, int64_t now_ticks)
{
    int err = file->error ? file->error : check(file, jfr_writer_close(file->writer, now_ticks));
    /* NFS reports a failed write only now. */
    if (close(file->fd) < 0 && !err)
        err = -errno;
    free_file(file);
    return err;
}
