#include "record/staging.h"

#include "journal/file/file_name.h"
#include "record/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDER = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

static gboolean copy_bytes(int from, int to)
{
    off_t offset = 0;
    ssize_t sent;
    while ((sent = sendfile(to, from, &offset, G_MAXINT)) > 0)
        continue;
    return sent == 0;
}

static gboolean copy_agent(const char *agent, int folder)
{
    int from = open(agent, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return FALSE;
    int to = openat(folder, AGENT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0);
    gboolean copied = to >= 0 && fchmod(to, 0555) == 0 && copy_bytes(from, to);
    close(from);
    if (to >= 0)
        close(to);
    return copied;
}

static gboolean is_owned_by(int fd, uid_t uid, mode_t kind)
{
    struct stat status;
    errno = EPERM;
    return fstat(fd, &status) == 0 && status.st_uid == uid && (status.st_mode & S_IFMT) == kind;
}

static const char *folder_name(const struct staging *staging)
{
    return strrchr(staging->path, '/') + 1;
}

gboolean staging_make(struct staging *staging, const struct jvm *jvm, const char *agent,
                      GError **error)
{
    g_autofree char *tmp = g_strdup_printf("/proc/%d/root/tmp", jvm->pid);
    staging->path = g_strdup_printf("/tmp/jfrtui-%08x%08x", g_random_int(), g_random_int());
    staging->fd = -1;
    staging->tmp_fd = open(tmp, OPEN_FOLDER);
    if (staging->tmp_fd >= 0 && mkdirat(staging->tmp_fd, folder_name(staging), 0700) == 0)
        staging->fd = openat(staging->tmp_fd, folder_name(staging), OPEN_FOLDER);
    /* A folder of another owner was put there in place of ours, and is not ours to empty. */
    staging->keep = staging->fd < 0 || !is_owned_by(staging->fd, geteuid(), S_IFDIR);
    if (!staging->keep && copy_agent(agent, staging->fd) &&
        fchown(staging->fd, jvm->uid, jvm->gid) == 0)
        return TRUE;
    return record_fail(error, "cannot put the agent in %s: %s; the JVM needs a writable /tmp", tmp,
                       g_strerror(errno));
}

static GDir *list_folder(const struct staging *staging)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", staging->fd);
    return g_dir_open(path, 0, NULL);
}

int staging_open_recording(const struct staging *staging, const struct jvm *jvm, char **name)
{
    g_autoptr(GDir) folder = list_folder(staging);
    for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
        if (g_str_equal(entry, AGENT_NAME))
            continue;
        int fd = openat(staging->fd, entry, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (fd >= 0 && is_owned_by(fd, jvm->uid, S_IFREG)) {
            *name = g_strdup(entry);
            return fd;
        }
        if (fd >= 0)
            close(fd);
    }
    return -1;
}

char *staging_deliver(struct staging *staging, int fd, const char *wanted, GError **error)
{
    char draft[PATH_MAX], path[PATH_MAX];
    g_strlcpy(path, wanted, sizeof path);
    int err = file_name_create_draft(path, draft);
    if (err >= 0) {
        int to = err;
        err = copy_bytes(fd, to) ? file_name_publish(draft, path) : -errno;
        close(to);
        if (!err)
            return g_strdup(path);
        unlink(draft);
    }
    staging->keep = TRUE;
    record_fail(error, "cannot write %s: %s; the recording stays in the JVM's %s", wanted,
                g_strerror(-err), staging->path);
    return NULL;
}

void staging_clear(struct staging *staging)
{
    if (!staging->path)
        return;
    if (!staging->keep) {
        g_autoptr(GDir) folder = list_folder(staging);
        for (const char *entry; folder && (entry = g_dir_read_name(folder));)
            unlinkat(staging->fd, entry, 0);
        unlinkat(staging->tmp_fd, folder_name(staging), AT_REMOVEDIR);
    }
    if (staging->fd >= 0)
        close(staging->fd);
    if (staging->tmp_fd >= 0)
        close(staging->tmp_fd);
    g_clear_pointer(&staging->path, g_free);
}
