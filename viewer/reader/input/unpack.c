#include "reader/input/unpack.h"

#include "reader/damage.h"
#include "reader/input/mapping.h"
#include "reader/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <lz4frame.h>
#define ZLIB_CONST
#include <zlib.h>

enum { BLOCK_BYTES = 256 << 10, ZLIB_GZIP_ONLY = 16 + MAX_WBITS };

struct job {
    struct input_file *file;
    struct progress *progress;
    GPtrArray *out;
    GError *error;
    uint8_t *block;
    int depth;
    uint64_t consumed_bytes; /* of the outermost container */
    uint64_t produced_bytes; /* by all of them */
};

/* One decompressed file. */
struct member {
    struct spool spool;
    uint8_t head[CONTENT_BYTES];
    size_t head_bytes;
};

static void unpack_any(struct job *job, GBytes *bytes);

enum content content_of(const uint8_t *bytes, size_t size)
{
    static const struct {
        enum content content;
        size_t offset, size;
        const char *magic;
    } magics[] = {
        {CONTENT_JFR, 0, sizeof CHUNK_MAGIC, CHUNK_MAGIC},
        {CONTENT_GZIP, 0, 2, "\x1f\x8b"},
        {CONTENT_LZ4, 0, 4, "\x04\x22\x4d\x18"},
        {CONTENT_LZ4, 1, 3, "\x2a\x4d\x18"}, /* a skippable frame */
        {CONTENT_ZIP, 0, 4, "PK\3\4"},
        {CONTENT_TAR, 257, 5, "ustar"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(magics); i++)
        if (size >= magics[i].offset + magics[i].size &&
            memcmp(bytes + magics[i].offset, magics[i].magic, magics[i].size) == 0)
            return magics[i].content;
    return CONTENT_OTHER;
}

static void refuse(struct job *job, const char *cause)
{
    g_set_error_literal(&job->error, RECORDING_ERROR, 0, cause);
}

/* Takes the job's block. False if the rest is not wanted: it is no recording, or the job failed. */
static bool member_add(struct job *job, struct member *member, size_t size, uint64_t consumed_bytes)
{
    if (job->depth == 1)
        job->consumed_bytes = consumed_bytes;
    job->produced_bytes += size;
    if (job->progress)
        job->progress->done_bytes = job->consumed_bytes;
    if (job->progress && job->progress->cancelled)
        refuse(job, "cancelled");
    else if (job->produced_bytes >
             LIMIT_FREE_EXPANSION_BYTES + LIMIT_EXPANSION * job->consumed_bytes)
        refuse(job, "it expands past the limit of 128 MiB plus 100 times its size; if it is a real "
                    "recording, decompress it first");
    if (job->error)
        return false;

    size_t head_bytes = MIN(size, sizeof member->head - member->head_bytes);
    memcpy(member->head + member->head_bytes, job->block, head_bytes);
    member->head_bytes += head_bytes;
    if (member->head_bytes == CONTENT_BYTES && !content_of(member->head, CONTENT_BYTES))
        return false;
    return spool_write(&member->spool, job->block, size, &job->error);
}

/* `problem` is why the stream ended early, or NULL. */
static void member_end(struct job *job, struct member *member, const char *container,
                       const char *problem)
{
    if (problem && !job->error)
        damage_note_file(job->file, member->spool.size_bytes, "the %s stream breaks off: %s",
                         container, problem);
    if (!job->error && content_of(member->head, member->head_bytes)) {
        g_autoptr(GBytes) bytes = spool_finish(&member->spool, &job->error);
        if (bytes)
            unpack_any(job, bytes);
    }
    spool_discard(&member->spool);
}

/* libarchive would drop the good bytes before a cut, so gzip and LZ4 use their own libraries. */
static void unpack_gzip(struct job *job, const uint8_t *bytes, size_t size)
{
    z_stream stream = {.next_in = bytes};
    struct member member = {0};
    const char *problem = NULL;
    int result = inflateInit2(&stream, ZLIB_GZIP_ONLY);
    while (result == Z_OK) {
        stream.avail_in = MIN((size_t)(bytes + size - stream.next_in), BLOCK_BYTES);
        stream.next_out = job->block;
        stream.avail_out = BLOCK_BYTES;
        result = inflate(&stream, Z_NO_FLUSH);
        size_t consumed = stream.next_in - bytes;
        if (!member_add(job, &member, BLOCK_BYTES - stream.avail_out, consumed))
            break;
        if (result == Z_STREAM_END && content_of(stream.next_in, size - consumed) == CONTENT_GZIP)
            result = inflateReset(&stream);
        else if (result != Z_OK && result != Z_STREAM_END)
            problem = stream.msg ? stream.msg : "it is cut short";
    }
    inflateEnd(&stream);
    member_end(job, &member, "gzip", problem);
}

static void unpack_lz4(struct job *job, const uint8_t *bytes, size_t size)
{
    LZ4F_dctx *context;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION))) {
        refuse(job, "out of memory");
        return;
    }
    struct member member = {0};
    const char *problem = NULL;
    for (size_t consumed = 0; !problem;) {
        /* A call that fails returns none of its output, so each gets at most one block. */
        size_t in = 0, out = BLOCK_BYTES;
        size_t wanted = LZ4F_decompress(context, job->block, &out, bytes, &in, NULL);
        if (out == 0 && !LZ4F_isError(wanted)) {
            in = MIN(size - consumed, MAX(wanted, 1));
            out = BLOCK_BYTES;
            wanted = LZ4F_decompress(context, job->block, &out, bytes + consumed, &in, NULL);
        }
        consumed += in;
        if (LZ4F_isError(wanted))
            problem = LZ4F_getErrorName(wanted);
        else if (!member_add(job, &member, out, consumed) || (wanted == 0 && consumed == size))
            break;
        else if (in == 0 && out == 0)
            problem = "it is cut short";
    }
    LZ4F_freeDecompressionContext(context);
    member_end(job, &member, "LZ4", problem);
}

static const char *archive_problem(struct archive *archive)
{
    const char *problem = archive_error_string(archive);
    return problem ? problem : "it is cut short";
}

/* Every file in it that is a recording, where JMC takes only the first. */
static void unpack_archive(struct job *job, const uint8_t *bytes, size_t size, const char *name)
{
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    int result = archive_read_open_memory2(archive, bytes, size, BLOCK_BYTES);
    struct archive_entry *entry;
    while (result >= ARCHIVE_WARN && result != ARCHIVE_EOF && !job->error) {
        result = archive_read_next_header(archive, &entry);
        if (result < ARCHIVE_WARN || result == ARCHIVE_EOF)
            break;
        struct member member = {0};
        la_ssize_t got;
        do
            got = archive_read_data(archive, job->block, BLOCK_BYTES);
        while (got > 0 && member_add(job, &member, got, archive_filter_bytes(archive, -1)));
        member_end(job, &member, name, got < 0 ? archive_problem(archive) : NULL);
        result = got == ARCHIVE_FATAL ? ARCHIVE_EOF : ARCHIVE_OK;
    }
    if (result < ARCHIVE_WARN)
        member_end(job, &(struct member){0}, name, archive_problem(archive));
    archive_read_free(archive);
}

static void unpack_any(struct job *job, GBytes *bytes)
{
    size_t size;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    enum content content = content_of(data, size);
    job->depth++;
    if (content == CONTENT_JFR && job->out->len == LIMIT_ARCHIVE_FILES)
        refuse(job, "it holds more than the limit of 16,384 recordings");
    else if (content == CONTENT_JFR)
        g_ptr_array_add(job->out, g_bytes_ref(bytes));
    else if (job->depth > LIMIT_CONTAINER_DEPTH)
        refuse(job, "it is packed more than the limit of 3 times over");
    else if (content == CONTENT_GZIP)
        unpack_gzip(job, data, size);
    else if (content == CONTENT_LZ4)
        unpack_lz4(job, data, size);
    else if (content != CONTENT_OTHER)
        unpack_archive(job, data, size, content == CONTENT_ZIP ? "zip" : "tar");
    job->depth--;
    if (content != CONTENT_JFR)
        mapping_release(bytes);
}

static const char *explain_no_recording(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return "the file is empty";
    if (content_of(bytes, size))
        return "it is compressed or an archive, but holds no JFR recording";
    const char *end;
    g_utf8_validate_len((const char *)bytes, MIN(size, CONTENT_BYTES), &end);
    return (size_t)(end - (const char *)bytes) + 3 >= MIN(size, CONTENT_BYTES) && size > 3
               ? "not a JFR recording: it is a text file"
               : "not a JFR recording: it starts neither with FLR nor as gzip, zip or LZ4 do";
}

bool unpack(struct input_file *file, GBytes *bytes, struct progress *progress, GPtrArray *out,
            GError **error)
{
    size_t size;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    g_autofree uint8_t *block = g_malloc(BLOCK_BYTES);
    struct job job = {file, progress, out, .block = block};
    if (progress)
        progress->total_bytes = size;
    unpack_any(&job, bytes);
    if (!job.error && out->len == 0 && file->damage->len == 0)
        refuse(&job, explain_no_recording(data, size));
    if (job.error)
        g_propagate_error(error, job.error);
    return !job.error;
}
