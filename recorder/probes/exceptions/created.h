/* Records each exception as its constructor ends. */
#ifndef PROBES_EXCEPTIONS_CREATED_H
#define PROBES_EXCEPTIONS_CREATED_H

#include <jni.h>
#include <stdbool.h>

/* Says why, when it fails. */
bool created_install(JNIEnv *jni);
void created_start(JNIEnv *jni);
void created_stop(JNIEnv *jni);

#endif
