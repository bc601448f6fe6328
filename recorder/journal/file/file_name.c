#include "journal/file/file_name.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NO_REPLACE = 1 }; /* RENAME_NOREPLACE, which old C libraries do not define */

int file_name_expand(const char *pattern, const struct tm *now, char path[PATH_MAX])
{
    size_t length = 0;
    if (*pattern != '/') {
        if (!getcwd(path, PATH_MAX - 1))
            return -errno;
        length = strlen(path);
        if (length > 1)
            path[length++] = '/';
    }
    for (const char *c = pattern; *c; c++) {
        char piece[32] = {*c};
        if (c[0] == '%' && c[1] == 'p')
            snprintf(piece, sizeof piece, "%d", getpid());
        else if (c[0] == '%' && c[1] == 't')
            strftime(piece, sizeof piece, "%Y%m%d-%H%M%S", now);
        if (c[0] == '%' && c[1] && strchr("pt%", c[1]))
            c++;
        size_t piece_length = strlen(piece);
        if (length + piece_length >= PATH_MAX)
            return -ENAMETOOLONG;
        memcpy(path + length, piece, piece_length);
        length += piece_length;
    }
    path[length] = '\0';
    return 0;
}

int file_name_create_draft(const char *path, char draft[PATH_MAX])
{
    /* A folder, a device or a pipe cannot hold a recording, and must never be moved aside. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? -EISDIR : -ESPIPE;

    int folder_length = (int)(strrchr(path, '/') - path);
    if (snprintf(draft, PATH_MAX, "%.*s/.jfrtui-XXXXXX", folder_length, path) >= PATH_MAX)
        return -ENAMETOOLONG;
    /* Mode 0600. O_CLOEXEC: the JVM may start a child process at any moment. */
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return -errno;
    flock(fd, LOCK_EX | LOCK_NB); /* where locks fail they fail for all, and nothing is moved */
    return fd;
}

/* Inserts a separator and a number before the extension. */
static int numbered(const char *path, char separator, long number, char out[PATH_MAX])
{
    const char *name = strrchr(path, '/');
    const char *extension = strchr(name, '\0');
    static const char *const suffixes[] = {".lz4", ".jfr"};
    for (size_t i = 0; i < 2; i++)
        if (extension - name > 4 && strncmp(extension - 4, suffixes[i], 4) == 0)
            extension -= 4;
    int length = snprintf(out, PATH_MAX, "%.*s%c%ld%s", (int)(extension - path), path, separator,
                          number, extension);
    return length < PATH_MAX ? 0 : -ENAMETOOLONG;
}

static int rename_unless_taken(const char *from, const char *to)
{
    if (syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, NO_REPLACE) == 0)
        return 0;
    /* NFS, old kernels and some containers lack that call; FAT lacks links. */
    if (errno == EEXIST || link(from, to) < 0)
        return -errno;
    if (unlink(from) == 0)
        return 0;
    int err = -errno;
    unlink(to);
    return err;
}

static bool is_listed(int list, const char *path)
{
    FILE *stream = fdopen(fcntl(list, F_DUPFD_CLOEXEC, 0), "r");
    if (!stream)
        return false;
    bool found = false;
    char *line = NULL;
    for (size_t capacity = 0; !found && getdelim(&line, &capacity, '\0', stream) > 0;)
        found = strcmp(line, path) == 0;
    free(line);
    fclose(stream);
    return found;
}

/* `jfrtui record` learns of its JVMs' files from this list. A file that moves away from
 * `former_path` is added only if it is one of them. */
static void announce(const char *path, const char *former_path)
{
    const char *list_path = secure_getenv("JFRTUI_FILE_LIST");
    int list = list_path ? open(list_path, O_RDWR | O_APPEND | O_CLOEXEC | O_NOFOLLOW) : -1;
    if (list < 0)
        return;
    if (!former_path || is_listed(list, former_path))
        dprintf(list, "%s%c", path, '\0');
    close(list);
}

static int move_to_free_number(const char *path)
{
    char aside[PATH_MAX];
    int err = -EEXIST;
    for (long number = 1; err == -EEXIST; number++) {
        err = numbered(path, '.', number, aside);
        if (!err)
            err = rename_unless_taken(path, aside);
    }
    if (!err)
        announce(aside, path);
    return err;
}

/* Whether `path` may be free now. */
static bool move_aside(const char *path)
{
    int fd = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT;
    /* Holding the lock keeps two newcomers from moving the same name, where the second would move
     * the first one's new file. */
    struct stat opened;
    struct stat named;
    bool freed = flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &opened) == 0;
    if (freed && lstat(path, &named) == 0 && named.st_ino == opened.st_ino)
        /* An empty file, as mktemp leaves one, is not worth keeping. */
        freed = S_ISREG(opened.st_mode) &&
                (opened.st_size ? move_to_free_number(path) : unlink(path)) == 0;
    close(fd);
    return freed;
}

static int take_name(const char *draft, const char *path)
{
    enum { RACES_TO_LOSE = 4 };
    int err = rename_unless_taken(draft, path);
    for (int i = 0; i < RACES_TO_LOSE && err == -EEXIST && move_aside(path); i++)
        err = rename_unless_taken(draft, path);
    return err;
}

int file_name_publish(const char *draft, char path[PATH_MAX])
{
    /* JVMs in different containers can share both a folder and a process id. */
    enum { MAX_NAMESAKES = 10000 };
    char name[PATH_MAX];
    char own_name[PATH_MAX];
    int err = take_name(draft, path);
    for (long number = 0; err == -EEXIST && number < MAX_NAMESAKES; number++) {
        err = numbered(path, '-', getpid(), number ? own_name : name);
        if (!err && number)
            err = numbered(own_name, '-', number, name);
        if (!err)
            err = rename_unless_taken(draft, name);
        if (!err)
            memcpy(path, name, strlen(name) + 1);
    }
    if (!err)
        announce(path, NULL);
    return err;
}
