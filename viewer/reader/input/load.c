#include "reader/input/load.h"

#include "reader/damage.h"
#include "reader/input/live.h"
#include "reader/input/mapping.h"
#include "reader/input/split.h"
#include "reader/input/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PIPE_BLOCK_BYTES = 64 << 10, LIVE_ATTEMPTS = 40, LIVE_RETRY_US = 5000 };

static bool fail_with_errno(GError **error)
{
    g_set_error_literal(error, RECORDING_ERROR, 0, g_strerror(errno));
    return false;
}

/* Stops early at what is no recording, since a pipe may never end. */
static GBytes *read_pipe(int fd, struct progress *progress, GError **error)
{
    g_autofree uint8_t *block = g_malloc(PIPE_BLOCK_BYTES);
    struct spool spool = {0};
    size_t filled = 0;
    for (ssize_t got = 1; got > 0;) {
        got = TEMP_FAILURE_RETRY(read(fd, block + filled, PIPE_BLOCK_BYTES - filled));
        filled += MAX(got, 0);
        bool first = spool.size_bytes == 0;
        if (got > 0 && first && filled < CONTENT_BYTES)
            continue;
        if (got < 0 ? !fail_with_errno(error) : !spool_write(&spool, block, filled, error)) {
            spool_discard(&spool);
            return NULL;
        }
        if (first && !content_of(block, filled))
            break;
        filled = 0;
        if (progress)
            progress->done_bytes = spool.size_bytes;
    }
    return spool_finish(&spool, error);
}

static bool load_bytes(struct recording *recording, struct input_file *file, GBytes *bytes,
                       struct progress *progress, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (!bytes || !unpack(file, bytes, progress, parts, error))
        return false;
    uint64_t offset = 0;
    for (guint i = 0; i < parts->len; i++) {
        file->live |= split_chunks(recording, file, parts->pdata[i], offset);
        offset += g_bytes_get_size(parts->pdata[i]);
    }
    return true;
}

static bool load_once(struct recording *recording, struct input_file *file, int fd,
                      struct progress *progress, GError **error)
{
    file->was_held = file->held;
    file->live = file->held = live_is_held(fd);
    if (fstat(fd, &file->status) != 0)
        return fail_with_errno(error);
    store_begin_load(file);
    uint8_t head[JFR_HEADER_BYTES];
    struct header header;
    if (file->held && pread(fd, head, sizeof head, 0) == sizeof head &&
        header_read(head, sizeof head, &header))
        return live_load(recording, file, fd, error);
    g_autoptr(GBytes) bytes = mapping_new(fd, file->status.st_size, error);
    return load_bytes(recording, file, bytes, progress, error);
}

static bool is_as_before(const struct input_file *file, const struct stat *now)
{
    const struct stat *then = &file->status;
    return !file->live && then->st_ino == now->st_ino && then->st_size == now->st_size &&
           memcmp(&then->st_mtim, &now->st_mtim, sizeof now->st_mtim) == 0;
}

static bool load_fd(struct recording *recording, struct input_file *file, int fd,
                    struct progress *progress, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return fail_with_errno(error);
    if (isatty(fd)) {
        g_set_error_literal(error, RECORDING_ERROR, 0, "it is a terminal, not a recording");
        return false;
    }
    file->listed = true;
    if (!S_ISREG(status.st_mode)) {
        file->is_pipe = true;
        store_begin_load(file);
        g_autoptr(GBytes) bytes = read_pipe(fd, progress, error);
        bool loaded = load_bytes(recording, file, bytes, progress, error);
        file->live = false;
        return loaded;
    }
    if (is_as_before(file, &status))
        return true;
    for (int attempt = 1;; attempt++) {
        if (!load_once(recording, file, fd, progress, error))
            return false;
        if (!file->held || file->damage->len == 0 || attempt == LIVE_ATTEMPTS)
            break;
        g_usleep(LIVE_RETRY_US);
    }
    /* After a torn read, a chunk that was not met may still be there. */
    if (!file->held || file->damage->len == 0)
        store_end_load(recording, file);
    return true;
}

static bool load_file(struct recording *recording, const char *path, struct progress *progress,
                      GError **error)
{
    bool is_stdin = g_str_equal(path, "-");
    struct input_file *file = store_file(recording, is_stdin ? STDIN_NAME : path);
    if (file->is_pipe)
        return true;
    int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_with_errno(error);
    bool loaded = load_fd(recording, file, fd, progress, error);
    close(fd);
    return loaded;
}

static int compare_paths(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* A JVM names its chunks by time, and keeps them in a folder of its own below the repository. */
static bool list_folder(const char *folder, bool descend, GPtrArray *paths, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    if (!dir)
        return fail_with_errno(error);
    for (const char *name; (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool named = g_regex_match_simple("^[^.].*\\.(part|jfr(\\.gz|\\.lz4|\\.zip)?)$", name,
                                          G_REGEX_RAW, 0);
        if (descend && g_file_test(path, G_FILE_TEST_IS_DIR))
            list_folder(path, false, paths, NULL);
        else if (named && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return true;
}

/* Lets go of the files that the JVM has deleted from its repository. */
static void forget_unlisted(struct recording *recording, const char *folder)
{
    for (guint i = 0; i < recording->files->len; i++) {
        struct input_file *file = recording->files->pdata[i];
        if (!file->listed && g_str_has_prefix(file->path, folder) &&
            !g_file_test(file->path, G_FILE_TEST_EXISTS)) {
            store_begin_load(file);
            store_end_load(recording, file);
        }
    }
}

static bool load_folder(struct recording *recording, const char *folder, struct progress *progress,
                        GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!list_folder(folder, false, paths, error) ||
        (paths->len == 0 && !list_folder(folder, true, paths, error)))
        return false;
    if (paths->len == 0) {
        g_set_error_literal(error, RECORDING_ERROR, 0, "it is a folder with no .jfr file in it");
        return false;
    }
    g_ptr_array_sort(paths, compare_paths);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) problem = NULL;
        struct input_file *file = store_file(recording, paths->pdata[i]);
        if (!load_file(recording, file->path, progress, &problem))
            damage_note_file(file, 0, "%s", problem->message);
        /* Between two chunks of a running JVM, none is unfinished. */
        file->live |= i + 1 == paths->len && !file->ended;
    }
    forget_unlisted(recording, folder);
    return true;
}

bool load_path(struct recording *recording, const char *path, struct progress *progress,
               GError **error)
{
    GError *problem = NULL;
    bool is_stdin = g_str_equal(path, "-");
    if (!is_stdin && g_file_test(path, G_FILE_TEST_IS_DIR)
            ? load_folder(recording, path, progress, &problem)
            : load_file(recording, path, progress, &problem))
        return true;
    g_propagate_prefixed_error(error, problem, "%s: ", is_stdin ? STDIN_NAME : path);
    return false;
}
