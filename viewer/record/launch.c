#include "record/launch.h"

#include "record/agent.h"

#include <errno.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

/* The JVM splits this variable at spaces outside quotes, and knows no backslash. */
static char *tool_options(const char *agent, const char *options)
{
    g_autoptr(GString) flag = g_string_new(NULL);
    g_string_printf(flag, "-agentpath:%s=%s", agent, options);
    if (strpbrk(flag->str, " \t\n\v\f\r'\"")) {
        g_string_replace(flag, "\"", "\"'\"'\"", 0);
        g_string_append_c(g_string_prepend_c(flag, '"'), '"');
    }
    /* Ours comes first, so that it sees other agents start. */
    return g_strjoin(" ", flag->str, g_getenv("JAVA_TOOL_OPTIONS"), NULL);
}

static int wait_forwarding_signals(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        int number = sigwaitinfo(signals, &info);
        /* What the terminal sends has reached the command already. */
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(child, number);
    }
    return status;
}

static gboolean run_command(char **command, char **environment, int *wait_status, GError **error)
{
    sigset_t signals, before;
    sigemptyset(&signals);
    static const int handled[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++)
        sigaddset(&signals, handled[i]);
    signal(SIGCHLD, SIG_DFL); /* if the parent ignored it, there would be no status */
    sigprocmask(SIG_BLOCK, &signals, &before);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int err = posix_spawnp(&child, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    *wait_status = err ? W_EXITCODE(err == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE, 0)
                       : wait_forwarding_signals(child, &signals);

    sigprocmask(SIG_SETMASK, &before, NULL);
    return !err || record_fail(error, "cannot run %s: %s", command[0], g_strerror(err));
}

/* Each agent appends the paths that it used, ending in NUL. */
static void read_file_list(const char *list_path, GPtrArray *files)
{
    g_autofree char *list = NULL;
    gsize size = 0;
    g_file_get_contents(list_path, &list, &size, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize at = 0; at < size; at += strlen(list + at) + 1)
        if (g_hash_table_add(seen, list + at) && g_file_test(list + at, G_FILE_TEST_EXISTS))
            g_ptr_array_add(files, g_strdup(list + at));
}

gboolean launch_record(char **command, const char *options, GPtrArray *files, int *wait_status,
                       GError **error)
{
    *wait_status = W_EXITCODE(EXIT_FAILURE, 0);
    g_autofree char *agent = agent_path(error);
    if (!agent)
        return FALSE;
    if (strchr(agent, '='))
        return record_fail(error, "a JVM cannot load %s: move it to a path without '='", agent);

    g_autofree char *list_path = NULL;
    int list = g_file_open_tmp("jfrtui-XXXXXX", &list_path, error);
    if (list < 0)
        return FALSE;
    close(list);

    g_autofree char *flags = tool_options(agent, options);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "JAVA_TOOL_OPTIONS", flags, TRUE);
    environment = g_environ_setenv(environment, "JFRTUI_FILE_LIST", list_path, TRUE);
    gboolean ran = run_command(command, environment, wait_status, error);
    read_file_list(list_path, files);
    unlink(list_path);
    return ran;
}

int launch_exit_alike(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* our core would replace the command's */
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    return EXIT_SIGNAL_BASE + WTERMSIG(wait_status);
}
