/* Records the errors for which the JVM runs no constructor: a full stack and a full heap. */
#ifndef PROBES_EXCEPTIONS_UNCREATED_H
#define PROBES_EXCEPTIONS_UNCREATED_H

#include <jni.h>

void uncreated_start(JNIEnv *jni);
void uncreated_tick(void);
void uncreated_stop(void);

#endif
