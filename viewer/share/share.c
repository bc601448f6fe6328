#include "share/share.h"

#include "share/rewrite.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool report(int err, const char *path, GError **error)
{
    if (err == -ENODATA)
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "there is no event to write");
    else if (err)
        output_file_error(error, path, -err);
    return err == 0;
}

static int write_to_descriptor(void *context, const uint8_t *bytes, size_t size)
{
    for (const uint8_t *end = bytes + size; bytes < end;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(*(int *)context, bytes, end - bytes));
        if (written < 0)
            return -errno;
        bytes += written;
    }
    return 0;
}

static int archive_failure(struct archive *archive)
{
    return archive_errno(archive) > 0 ? -archive_errno(archive) : -EIO;
}

struct packer {
    struct archive *archive;
    int fd, err;
};

/* libarchive is not told of a failure, since its zip writer would then leak its compressor. */
static la_ssize_t write_packed(struct archive *archive, void *context, const void *bytes,
                               size_t size)
{
    struct packer *packer = context;
    if (!packer->err)
        packer->err = write_to_descriptor(&packer->fd, bytes, size);
    return (la_ssize_t)size;
}

static int write_to_packer(void *context, const uint8_t *bytes, size_t size)
{
    struct packer *packer = context;
    return archive_write_data(packer->archive, bytes, size) < 0 ? archive_failure(packer->archive)
                                                                : packer->err;
}

static int write_archive(const struct query *query, struct redaction *redaction, int fd, bool zip)
{
    struct archive *archive = archive_write_new();
    if (zip) {
        archive_write_set_format_zip(archive);
    } else {
        archive_write_set_format_raw(archive);
        archive_write_add_filter_gzip(archive);
    }
    /* Twice as fast as the default on recordings, and under 2% larger. */
    archive_write_set_options(archive, "compression-level=3");
    archive_write_set_bytes_in_last_block(archive, 1); /* no padding */

    /* JMC reads a zip's first entry. Its name is fixed, because the input's may tell too much. */
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, "recording.jfr");
    archive_entry_set_mode(entry, AE_IFREG | (redaction ? 0644 : 0600));
    archive_entry_set_mtime(entry, time(NULL), 0);

    struct packer packer = {archive, fd};
    bool opened = archive_write_open(archive, &packer, NULL, write_packed, NULL) == ARCHIVE_OK &&
                  archive_write_header(archive, entry) == ARCHIVE_OK;
    int err = opened ? rewrite_recording(query, redaction, false, write_to_packer, &packer)
                     : archive_failure(archive);
    if (!err && archive_write_close(archive) != ARCHIVE_OK)
        err = archive_failure(archive);
    archive_entry_free(entry);
    archive_write_free(archive);
    return err ? err : packer.err;
}

bool share_write(const struct query *query, struct redaction *redaction, const char *path,
                 bool replace, GError **error)
{
    const struct output_request request = {path, replace, !redaction,
                                           model_recording(query->model)};
    g_autoptr(OutputFile) file = output_file_open(&request, error);
    if (!file)
        return false;
    int fd = fileno(output_file_stream(file));
    g_autofree char *name = g_ascii_strdown(path, -1);
    bool zip = g_str_has_suffix(name, ".zip");
    int err = zip || g_str_has_suffix(name, ".gz")
                  ? write_archive(query, redaction, fd, zip)
                  : rewrite_recording(query, redaction, g_str_has_suffix(name, ".lz4"),
                                      write_to_descriptor, &fd);
    return report(err, path, error) && output_file_commit(file, error);
}

struct recording *share_copy(const struct query *query, struct redaction *redaction, GError **error)
{
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("jfrtui-XXXXXX", &path, error);
    if (fd < 0)
        return NULL;
    unlink(path);
    struct recording *copy = NULL;
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", fd);
    if (report(rewrite_recording(query, redaction, false, write_to_descriptor, &fd), path, error))
        copy = recording_open((const char *[]){handle, NULL}, false, NULL, error);
    close(fd);
    return copy;
}

static int discard(void *context, const uint8_t *bytes, size_t size)
{
    return 0;
}

bool share_rehearse(const struct query *query, struct redaction *redaction, GError **error)
{
    return report(rewrite_recording(query, redaction, false, discard, NULL), "the copy", error);
}

char *share_default_path(const struct recording *recording)
{
    g_autofree char *stem = g_strdup(recording_name(recording));
    static const char *const endings[] = {".zip", ".gz", ".lz4", ".jfr"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(stem, endings[i]))
            *strrchr(stem, '.') = '\0';
    bool is_usable = *stem && !strchr("-.", *stem) && !strpbrk(stem, "/ ");
    return g_strconcat(is_usable ? stem : "recording", "-shared.zip", NULL);
}
