#include "record/jvm.h"

#include "record/agent.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ATTACH_ARGUMENT_BYTES = 1024 }; /* AttachOperation::arg_length_max */

/* With spaces for NULs. NULL if it cannot be read. */
static char *read_proc(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    gsize size = 0;
    g_file_get_contents(path, &text, &size, NULL);
    for (gsize i = 0; i < size; i++)
        if (!text[i])
            text[i] = ' ';
    return text;
}

/* The first group that `pattern` matches in a line of `text`, or NULL. */
static char *find_group(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static guint64 find_number(const char *pattern, const char *text, guint base)
{
    g_autofree char *digits = find_group(pattern, text);
    return digits ? g_ascii_strtoull(digits, NULL, base) : 0;
}

static gboolean shares_with_us(pid_t pid, const char *name)
{
    g_autofree char *their_path = g_strdup_printf("/proc/%d/%s", pid, name);
    g_autofree char *our_path = g_strdup_printf("/proc/self/%s", name);
    struct stat theirs, ours;
    return stat(their_path, &theirs) == 0 && stat(our_path, &ours) == 0 &&
           theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino;
}

static gboolean was_given(pid_t pid, const char *flag)
{
    g_autofree char *arguments = read_proc(pid, "cmdline");
    g_autofree char *environment = read_proc(pid, "environ");
    return (arguments && strstr(arguments, flag)) || (environment && strstr(environment, flag));
}

/* A JVM starts listening when it gets SIGQUIT, which ends a process that does not catch it. */
static gboolean can_be_asked(pid_t pid, const char *status)
{
    g_autofree char *listener = g_strdup_printf("/proc/%d/root/tmp/.java_pid%d", pid,
                                                (int)find_number("^NSpid:.*\t(\\d+)$", status, 10));
    guint64 caught = find_number("^SigCgt:\t(\\w+)", status, 16);
    struct stat socket;
    return (caught >> (SIGQUIT - 1) & 1) ||
           (stat(listener, &socket) == 0 && S_ISSOCK(socket.st_mode));
}

gboolean jvm_inspect(pid_t pid, struct jvm *jvm, GError **error)
{
    g_autofree char *status = read_proc(pid, "status");
    if (!status)
        return record_fail(error, "there is no process %d", pid);
    pid_t leader = (pid_t)find_number("^Tgid:\t(\\d+)", status, 10);
    if (leader != pid)
        return record_fail(error, "%d is a thread; its process is %d", pid, leader);

    *jvm = (struct jvm){
        .pid = pid,
        .uid = find_number("^Uid:\t\\d+\t(\\d+)", status, 10),
        .gid = find_number("^Gid:\t\\d+\t(\\d+)", status, 10),
    };
    gboolean is_ours = jvm->uid == geteuid() && jvm->gid == getegid();
    g_autofree char *maps = read_proc(pid, "maps");
    if (!maps || (!is_ours && geteuid() != 0))
        return record_fail(error, "process %d runs as user %u, group %u; use sudo, or be that user",
                           pid, jvm->uid, jvm->gid);
    if (!strstr(maps, "/libjvm.so")) {
        g_autofree char *name = find_group("^Name:\t(.*)", status);
        return record_fail(error, "process %d (%s) is not a JVM; `jcmd -l` lists them", pid, name);
    }
    if (strstr(status, "\nState:\tT") || strstr(status, "\nState:\tt"))
        return record_fail(error, "the JVM %d is stopped; let it continue first", pid);
    if (was_given(pid, "-XX:+DisableAttachMechanism"))
        return record_fail(error,
                           "the JVM %d runs with -XX:+DisableAttachMechanism; start it with "
                           "`jfrtui record -- COMMAND` instead",
                           pid);
    if (!can_be_asked(pid, status))
        return record_fail(error, "the JVM %d is not ready for an attach; try again", pid);

    jvm->is_apart = !is_ours || !shares_with_us(pid, "ns/mnt") || !shares_with_us(pid, "root");
    jvm->loaded_agent = find_group("^[^/]*(/.*" AGENT_NAME ")", maps);
    return TRUE;
}

void jvm_clear(struct jvm *jvm)
{
    g_clear_pointer(&jvm->loaded_agent, g_free);
}

gboolean jvm_load_agent(const struct jvm *jvm, const char *agent, const char *options, int *status,
                        GError **error)
{
    if (strlen(options) > ATTACH_ARGUMENT_BYTES)
        return record_fail(error, "a JVM takes at most %d bytes of options and path on attach",
                           ATTACH_ARGUMENT_BYTES);
    g_autofree char *pid = g_strdup_printf("%d", jvm->pid);
    const char *command[] = {"jattach", pid, "load", agent, "true", options, NULL};
    g_autofree char *out = NULL, *err = NULL;
    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                      NULL, NULL))
        return record_fail(error, "attaching needs the program jattach (apt install jattach)");

    /* jattach 2.1 exits with 0 when JDK 21 refuses the library, so read the JVM's own answer. */
    g_autofree char *code = find_group("code = 0\n(?:return code: )?(-?\\d+)$", out);
    if (code) {
        *status = (int)g_ascii_strtoll(code, NULL, 10);
        return TRUE;
    }
    g_autofree char *answer = find_group("code = .*\n((?s).+)", out);
    const char *reason = g_strdelimit(g_strstrip(answer ? answer : err), "\n", ' ');
    return record_fail(error, "the JVM %d did not load %s%s%s", jvm->pid, agent,
                       *reason ? ": " : "", reason);
}

GHashTable *jvm_locked_files(const struct jvm *jvm)
{
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", jvm->pid);
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
    for (const char *fd; descriptors && (fd = g_dir_read_name(descriptors));) {
        g_autofree char *info_name = g_build_filename("fdinfo", fd, NULL);
        g_autofree char *info = read_proc(jvm->pid, info_name);
        g_autofree char *link = g_build_filename(folder, fd, NULL);
        char *path = info && strstr(info, " FLOCK ") ? g_file_read_link(link, NULL) : NULL;
        if (path)
            g_hash_table_add(paths, path);
    }
    return paths;
}
