/* Records a JVM that is already running. */
#ifndef RECORD_ATTACH_H
#define RECORD_ATTACH_H

#include <glib.h>
#include <sys/types.h>

/* Returns when the agent ends the recording, the JVM ends, or the user interrupts. `pattern` is the
 * absolute value of the option `file`, which `options` lacks. Adds the file to `files`. */
gboolean attach_record(pid_t pid, const char *pattern, const char *options, GPtrArray *files,
                       GError **error);

/* Ends the recording that a JVM is making, whoever started it. */
gboolean attach_stop(pid_t pid, GError **error);

#endif
