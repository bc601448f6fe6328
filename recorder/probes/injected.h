/* The Java classes that the agent puts into java.lang, where every class loader finds them. */
#ifndef PROBES_INJECTED_H
#define PROBES_INJECTED_H

#include "classfile/bytes.h"

#include <jvmti.h>

enum injected_class { INJECTED_EXCEPTIONS, INJECTED_DEPTH, INJECTED_COUNT };

#define INJECTED_PREFIX "java/lang/Jfrtui"
#define EXCEPTIONS_CLASS INJECTED_PREFIX "Exceptions"
#define DEPTH_CLASS INJECTED_PREFIX "Depth"

/* Defines and initializes the class, once, and binds its native methods, which end with a NULL
 * name. Gives a global reference, or NULL, as when another copy of the agent has defined it. */
jclass injected_define(JNIEnv *jni, enum injected_class which, const JNINativeMethod *natives);

bool injected_is(JNIEnv *jni, jclass klass);
bool injected_owns(jmethodID method);

void injected_set_flag(JNIEnv *jni, jclass klass, const char *field, bool value);

/* Gives a ClassFileLoadHook's caller a copy of `bytes`. */
bool injected_hand_over(jvmtiEnv *jvmti, struct input bytes, jint *size, unsigned char **data);

#endif
