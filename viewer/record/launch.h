/* Runs a command so that every JVM that it starts loads the agent. */
#ifndef RECORD_LAUNCH_H
#define RECORD_LAUNCH_H

#include <glib.h>

/* Waits for `command` and adds the files that its JVMs wrote to `files`. Sets `wait_status` as
 * waitpid does; after a failure to start, as a shell would have exited. */
gboolean launch_record(char **command, const char *options, GPtrArray *files, int *wait_status,
                       GError **error);

/* The exit status that stands for `wait_status`. If a signal ended the command, it ends this
 * process too: a shell leaves a loop only when its child died of the SIGINT. */
int launch_exit_alike(int wait_status);

#endif
