/* A running JVM, as /proc shows it, and loading the agent into it with jattach. */
#ifndef RECORD_JVM_H
#define RECORD_JVM_H

#include <glib.h>
#include <sys/types.h>

typedef struct jvm {
    pid_t pid;
    uid_t uid;
    gid_t gid;
    /* It is another user's, or sees another file system: it may not reach our files. */
    gboolean is_apart;
    char *loaded_agent; /* the path under which it has loaded the agent, or NULL */
} Jvm;

/* Fails, without having sent a signal, unless `pid` is a JVM that will accept an attach. */
gboolean jvm_inspect(pid_t pid, struct jvm *jvm, GError **error);
void jvm_clear(struct jvm *jvm);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Jvm, jvm_clear)

/* Calls Agent_OnAttach, whose answer is put in `status`. `agent` is a path as the JVM sees it. */
gboolean jvm_load_agent(const struct jvm *jvm, const char *agent, const char *options, int *status,
                        GError **error);

/* The set of paths on which it holds flock's lock. Java code never takes that kind, and the agent
 * takes it on its recording. */
GHashTable *jvm_locked_files(const struct jvm *jvm);

#endif
