/* Where the agent is, and how to spell its options. */
#ifndef RECORD_AGENT_H
#define RECORD_AGENT_H

#include <glib.h>

#define AGENT_NAME "libjfrtui-agent.so"

/* Sets `error` to the message. Returns false, so that a caller can return it. */
gboolean record_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The real path of the agent that was installed with this executable. */
char *agent_path(GError **error);

/* Adds name=value to the list, with each comma of the value doubled. */
void agent_append_option(GString *options, const char *name, const char *value);

#endif
