/* The Java classes that the agent puts into java.lang, where every class loader finds them. */
#ifndef PROBES_INJECTED_H
#define PROBES_INJECTED_H

#include "classfile/bytes.h"

#include <jvmti.h>

enum injected_class { INJECTED_EXCEPTIONS };

#define EXCEPTIONS_CLASS "java/lang/JfrtuiExceptions"

/* Defines and initializes the class, once, and binds its one native method. Gives a global
 * reference, or NULL, as when another copy of the agent has defined it. */
jclass injected_define(JNIEnv *jni, enum injected_class which, JNINativeMethod native);

void injected_set_flag(JNIEnv *jni, jclass klass, const char *field, bool value);

/* Gives a ClassFileLoadHook's caller a copy of `bytes`. */
bool injected_hand_over(jvmtiEnv *jvmti, struct input bytes, jint *size, unsigned char **data);

#endif
