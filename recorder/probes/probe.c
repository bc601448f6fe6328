#include "probes/probe.h"

#include "journal/journal.h"
#include "journal/types.h"

#include <stdarg.h>
#include <stdio.h>

enum { LINE_BYTES = PATH_MAX + 512 };

struct session session;

bool probe_jvmti(jvmtiEnv **jvmti, const jvmtiCapabilities *capabilities,
                 const jvmtiEventCallbacks *callbacks)
{
    if (!*jvmti && (*session.jvm)->GetEnv(session.jvm, (void **)jvmti, JVMTI_VERSION_1_2) != JNI_OK)
        return false;
    jvmtiEnv *env = *jvmti;
    return (!capabilities || !(*env)->AddCapabilities(env, capabilities)) &&
           (!callbacks || !(*env)->SetEventCallbacks(env, callbacks, sizeof *callbacks));
}

bool probe_event(jvmtiEnv *jvmti, jvmtiEvent event, bool on)
{
    return jvmti && !(*jvmti)->SetEventNotificationMode(jvmti, on ? JVMTI_ENABLE : JVMTI_DISABLE,
                                                        event, NULL);
}

/* Records the line unless `probe` is NULL. */
static void say(const char *probe, bool print, const char *format, va_list arguments)
{
    char line[LINE_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    if (print)
        fprintf(stderr, "jfrtui: %s\n", line);
    if (probe)
        JOURNAL_RECORD(&event_notice, {.integer = journal_now()}, journal_text(probe),
                       journal_text(line));
}

void probe_notice(const char *probe, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(probe, false, format, arguments);
    va_end(arguments);
}

void probe_warn(const char *probe, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(probe, true, format, arguments);
    va_end(arguments);
}
