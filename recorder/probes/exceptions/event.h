/* Writes one exception, however it was noticed. */
#ifndef PROBES_EXCEPTIONS_EVENT_H
#define PROBES_EXCEPTIONS_EVENT_H

#include "journal/stacks.h"
#include "probes/exceptions/message.h"

#define PROBE_NAME "exceptions"

/* What is on top of the stack. */
enum exception_origin {
    AT_THROWABLE,  /* our hook, then Throwable's constructor and those of its subclasses */
    AT_COMPLETION, /* our hook, then the constructor of a class that builds its message late */
    AT_SITE,       /* the code that throws */
};

struct exception {
    enum exception_origin origin;
    bool is_error;

    JNIEnv *jni;               /* NULL in a signal handler, */
    const ucontext_t *context; /* which gives this instead */

    jclass type;      /* or, where there is no object to ask, */
    const char *name; /* that of a public class, as in java/lang/Error */
    jclass cause_type;
    struct message *message; /* optional, */
    const char *text;        /* and so is this form of it */

    int64_t virtual_id; /* 0 for the thread that the JVM says is running */
    jstring virtual_name;

    jmethodID catch_method; /* under exceptions=thrown; NULL if nothing catches it */
    jlocation catch_location;
};

void exception_declare(bool with_catch_sites);

/* Safe in signal handlers when `jni` is NULL. False if it was left out. */
bool exception_write(const struct exception *exception);

/* Counts exceptions of which only the class, or nothing, is known. */
void exception_count(const char *name, uint64_t count);

void exception_write_statistics(int64_t now);

#endif
