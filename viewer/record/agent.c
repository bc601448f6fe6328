#include "record/agent.h"

#include <errno.h>
#include <stdlib.h>

gboolean record_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return FALSE;
}

char *agent_path(GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree char *bin = g_path_get_dirname(self);
    g_autofree char *expected = g_canonicalize_filename("../lib/" AGENT_NAME, bin);
    char *path = realpath(expected, NULL);
    if (!path)
        record_fail(error, "cannot find the agent at %s: %s", expected, g_strerror(errno));
    return path;
}

void agent_append_option(GString *options, const char *name, const char *value)
{
    g_autoptr(GString) escaped = g_string_new(value);
    g_string_replace(escaped, ",", ",,", 0);
    g_string_append_printf(options, "%s%s=%s", options->len ? "," : "", name, escaped->str);
}
