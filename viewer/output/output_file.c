#include "output/output_file.h"

#include "reader/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_file {
    char *path;
    bool replace;
    FILE *stream;
    char *draft;      /* a hidden name beside `path` */
    bool draft_named; /* until then the file has no name, so even kill -9 leaves nothing */
};

bool output_file_error(GError **error, const char *path, int error_number)
{
    g_set_error(
        error, G_FILE_ERROR, g_file_error_from_errno(error_number), "cannot write %s: %s", path,
        error_number == EEXIST ? "it exists, and --force was not given" : g_strerror(error_number));
    return false;
}

static bool is_input(const struct recording *input, const struct stat *target)
{
    struct stat status;
    for (size_t i = 0; input && i < recording_chunk_count(input); i++)
        if (stat(recording_chunk(input, i)->path, &status) == 0 &&
            status.st_dev == target->st_dev && status.st_ino == target->st_ino)
            return true;
    return false;
}

static bool check_target(const struct output_request *request, GError **error)
{
    struct stat status;
    const char *problem = NULL;
    if (stat(request->path, &status) == 0) {
        if (is_input(request->input, &status))
            problem = "it is the input";
        else if (!S_ISREG(status.st_mode))
            problem = "it is not a regular file";
    }
    if (problem) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "cannot write %s: %s", request->path,
                    problem);
        return false;
    }
    return request->replace || lstat(request->path, &status) < 0 ||
           output_file_error(error, request->path, EEXIST);
}

struct output_file *output_file_open(const struct output_request *request, GError **error)
{
    if (!check_target(request, error))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(request->path);
    g_autofree char *unique = g_uuid_string_random();
    g_autoptr(OutputFile) file = g_new0(struct output_file, 1);
    file->path = g_strdup(request->path);
    file->replace = request->replace;
    file->draft = g_strdup_printf("%s/.jfrtui-%s", folder, unique);

    mode_t mode = request->owner_only ? 0600 : 0666;
    int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (fd < 0 && errno == EOPNOTSUPP) { /* NFS and FAT */
        fd = open(file->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
        file->draft_named = fd >= 0;
    }
    file->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file->stream) {
        output_file_error(error, request->path, errno);
        return NULL;
    }
    return g_steal_pointer(&file);
}

FILE *output_file_stream(const struct output_file *file)
{
    return file->stream;
}

/* These two leave the cause of a failure in errno. */
static bool finish_draft(struct output_file *file)
{
    errno = EIO;
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return false;
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", fileno(file->stream));
    if (!file->draft_named &&
        linkat(AT_FDCWD, handle, AT_FDCWD, file->draft, AT_SYMLINK_FOLLOW) < 0)
        return false;
    file->draft_named = true;
    return fclose(g_steal_pointer(&file->stream)) == 0;
}

static bool rename_draft(const struct output_file *file)
{
    unsigned flags = file->replace ? 0 : RENAME_NOREPLACE;
    if (renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->path, flags) == 0)
        return true;
    return errno == EINVAL && link(file->draft, file->path) == 0; /* NFS */
}

bool output_file_commit(struct output_file *file, GError **error)
{
    return (finish_draft(file) && rename_draft(file)) ||
           output_file_error(error, file->path, errno);
}

void output_file_free(struct output_file *file)
{
    if (!file)
        return;
    if (file->stream)
        fclose(file->stream);
    if (file->draft_named)
        unlink(file->draft);
    g_free(file->draft);
    g_free(file->path);
    g_free(file);
}
