/* Puts a call to our hook at the end of Throwable's constructors, and of those JDK classes whose
 * message or cause does not exist until then. */
#ifndef PROBES_EXCEPTIONS_CONSTRUCTORS_H
#define PROBES_EXCEPTIONS_CONSTRUCTORS_H

#include "hotspot/metadata.h"

#include <jvmti.h>

/* Takes the capabilities, and may be called again. Taken before the JVM is up, they make it record
 * what compiled code depends on, so that it need not discard it all. */
bool constructors_prepare(void);

jvmtiError constructors_hook(JNIEnv *jni);
void constructors_unhook(void);

/* Whether the hook will be called again for this exception, by a constructor of `holder`. */
bool constructors_will_complete(struct symbol exception, struct symbol holder);

/* Only loads the classes, for constructors_builds_late. */
void constructors_load(JNIEnv *jni);

/* Whether getMessage() and getCause() of a finished exception say more than its fields do, and
 * run only the JDK's code. */
bool constructors_builds_late(JNIEnv *jni, jclass type);

#endif
