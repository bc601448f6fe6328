/* Follows each thread to its deepest stack, from the peaks that the counter reports. */
#ifndef PROBES_EXACT_CLIMB_H
#define PROBES_EXACT_CLIMB_H

#include <jvmti.h>
#include <stdbool.h>

/* False if Thread lacks the counter's fields. */
bool climb_open(JNIEnv *jni);

/* JfrtuiDepth.climb */
jint JNICALL climb_to_peak(JNIEnv *jni, jclass unused, jthread thread, jint counted);

/* These write the maximum of the calling thread, which is ending, and of all others. */
void climb_end_thread(JNIEnv *jni, jthread thread);
void climb_close(JNIEnv *jni);

/* From now on maximums are lower bounds. The first reason is recorded and printed. */
void climb_lose_exactness(const char *what, const char *why);
bool climb_is_exact(void);

#endif
