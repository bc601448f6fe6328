/* Tests what we assume of this JVM against what JVMTI and the kernel say. */
#ifndef HOTSPOT_SELF_CHECK_H
#define HOTSPOT_SELF_CHECK_H

#include <jni.h>

/* Readies the rest of hotspot/, once the JVM is up. Clears vm_internals and returns the reason if
 * an assumption does not hold; otherwise returns NULL. */
const char *self_check(JNIEnv *jni);

#endif
