/* Records every throw and rethrow with its catch site, through JVMTI's Exception event. */
#ifndef PROBES_EXCEPTIONS_THROWN_H
#define PROBES_EXCEPTIONS_THROWN_H

#include <jni.h>
#include <stdbool.h>

/* HotSpot grants this only at launch. */
bool thrown_prepare(void);
bool thrown_start(JNIEnv *jni);
void thrown_stop(void);

#endif
