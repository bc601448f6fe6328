#include "record/attach.h"

#include "journal/file/file_name.h"
#include "options.h"
#include "record/agent.h"
#include "record/outcome.h"
#include "record/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct session {
    struct jvm jvm;
    struct staging staging; /* only for a JVM that is apart */
    char *agent;            /* as the JVM sees it */
    int fd;                 /* the recording, or -1 */
    char *path;             /* where the user will find it */
} Session;

static void session_clear(struct session *session)
{
    if (session->fd >= 0)
        close(session->fd);
    staging_clear(&session->staging);
    jvm_clear(&session->jvm);
    g_free(session->agent);
    g_free(session->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static gboolean explain_refusal(int status, pid_t pid, const char *file, GError **error)
{
    if (status > ATTACH_FILE_ERROR)
        return record_fail(error, "the JVM cannot write %s: %s", file,
                           g_strerror(status - ATTACH_FILE_ERROR));
    if (status == ATTACH_ALREADY_RECORDING)
        return record_fail(error,
                           "the JVM %d is being recorded already; `jfrtui record --pid %d --stop` "
                           "ends that recording",
                           pid, pid);
    if (status == ATTACH_NEEDS_LAUNCH)
        return record_fail(error,
                           "--depth exact edits classes as they load, so it cannot attach; "
                           "start the program with `jfrtui record --depth exact -- COMMAND`");
    if (status == ATTACH_STILL_STARTING)
        return record_fail(error, "the JVM %d is still starting; try again", pid);
    if (status == ATTACH_WRONG_OPTION)
        return record_fail(error,
                           "the JVM %d holds another version of the agent, which does not "
                           "take these options",
                           pid);
    return record_fail(error, "the JVM %d refused with code %d; see its standard error", pid,
                       status);
}

static char *expanded_folder(const char *pattern)
{
    char path[PATH_MAX];
    time_t now = time(NULL);
    return g_path_get_dirname(file_name_expand(pattern, localtime(&now), path) ? pattern : path);
}

/* `file` is the agent's option: the user's pattern, or its last part in the staging folder. */
static gboolean prepare(struct session *session, const char *pattern, char **file, GError **error)
{
    g_autofree char *ours = agent_path(error);
    if (!ours)
        return FALSE;
    if (!session->jvm.is_apart) {
        *file = g_strdup(pattern);
        session->agent = g_steal_pointer(&ours);
    } else {
        g_autofree char *folder = expanded_folder(pattern);
        if (access(folder, W_OK) != 0)
            return record_fail(error, "cannot write %s: %s", pattern, g_strerror(errno));
        if (!staging_make(&session->staging, &session->jvm, ours, error))
            return FALSE;
        *file = g_strconcat(session->staging.path, strrchr(pattern, '/'), NULL);
        session->agent = g_build_filename(session->staging.path, AGENT_NAME, NULL);
    }
    /* A second copy of the library would know nothing of the first one's patches and handlers. */
    if (session->jvm.loaded_agent) {
        g_free(session->agent);
        session->agent = g_strdup(session->jvm.loaded_agent);
    }
    return TRUE;
}

/* The agent chooses the final name, so look for the file that the JVM has newly locked. */
static void find_recording(struct session *session, const char *pattern, GHashTable *locked_before)
{
    if (session->jvm.is_apart) {
        g_autofree char *folder = expanded_folder(pattern);
        g_autofree char *name = NULL;
        session->fd = staging_open_recording(&session->staging, &session->jvm, &name);
        session->path = g_build_filename(folder, name, NULL);
        return;
    }
    g_autoptr(GHashTable) locked = jvm_locked_files(&session->jvm);
    const char *path = pattern; /* if it has ended already */
    GHashTableIter each;
    g_hash_table_iter_init(&each, locked);
    for (void *candidate; g_hash_table_iter_next(&each, &candidate, NULL);)
        if (!g_hash_table_contains(locked_before, candidate))
            path = candidate;
    session->path = g_strdup(path);
    session->fd = open(path, O_RDONLY | O_CLOEXEC);
}

static gboolean start(struct session *session, const char *pattern, const char *options,
                      GError **error)
{
    g_autofree char *file = NULL;
    if (!prepare(session, pattern, &file, error))
        return FALSE;
    g_autoptr(GString) all = g_string_new(options);
    agent_append_option(all, "file", file);
    g_autoptr(GHashTable) locked_before = jvm_locked_files(&session->jvm);
    int status;
    if (!jvm_load_agent(&session->jvm, session->agent, all->str, &status, error)) {
        if (session->jvm.is_apart)
            g_prefix_error(error, "if its /tmp is mounted noexec or its libc is musl, start it "
                                  "with -agentpath instead; ");
        return FALSE;
    }
    if (status != ATTACH_DONE)
        return explain_refusal(status, session->jvm.pid, file, error);
    find_recording(session, pattern, locked_before);
    return session->fd >= 0 ||
           record_fail(error, "the recording began, but cannot be found at %s", file);
}

/* Returns whether the user interrupted. The agent holds its lock until the file is complete. */
static gboolean wait_for_end(int fd, const sigset_t *interrupts)
{
    const struct timespec pause = {.tv_nsec = 50 * 1000 * 1000};
    while (outcome_is_live(fd))
        if (sigtimedwait(interrupts, NULL, &pause) > 0)
            return TRUE;
    return FALSE;
}

gboolean attach_record(pid_t pid, const char *pattern, const char *options, GPtrArray *files,
                       GError **error)
{
    g_auto(Session) session = {.fd = -1};
    if (!jvm_inspect(pid, &session.jvm, error))
        return FALSE;

    sigset_t interrupts, before;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGHUP);
    sigprocmask(SIG_BLOCK, &interrupts, &before);
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean done = start(&session, pattern, options, error);
    g_autofree char *readable = g_strdup_printf("/proc/self/fd/%d", session.fd);
    gboolean interrupted = FALSE;
    if (done) {
        outcome_notices(readable, shown);
        fprintf(stderr, "jfrtui: recording the JVM %d; Ctrl-C stops\n", pid);
        interrupted = wait_for_end(session.fd, &interrupts);
    }
    /* From here a second Ctrl-C ends the wait for a JVM that does not answer. */
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (!done)
        return FALSE;

    /* The JVM may have got the same Ctrl-C, and be closing the file by itself. */
    int status;
    g_autoptr(GError) stop_error = NULL;
    g_auto(Jvm) still_there = {0};
    if (interrupted && jvm_inspect(pid, &still_there, &stop_error))
        jvm_load_agent(&still_there, session.agent, OPTIONS_STOP, &status, &stop_error);
    if (stop_error && outcome_is_live(session.fd)) {
        session.staging.keep = TRUE;
        return record_fail(error, "could not stop the recording: %s", stop_error->message);
    }

    outcome_notices(readable, shown);
    char *path = session.jvm.is_apart
                     ? staging_deliver(&session.staging, session.fd, session.path, error)
                     : g_strdup(session.path);
    if (path)
        g_ptr_array_add(files, path);
    return path != NULL;
}

gboolean attach_stop(pid_t pid, GError **error)
{
    g_auto(Jvm) jvm = {0};
    int status = ATTACH_NOT_RECORDING;
    if (!jvm_inspect(pid, &jvm, error) ||
        (jvm.loaded_agent && !jvm_load_agent(&jvm, jvm.loaded_agent, OPTIONS_STOP, &status, error)))
        return FALSE;
    return status == ATTACH_DONE || record_fail(error, "the JVM %d is not being recorded", pid);
}
