/* Reads HotSpot's JavaThread. Another thread's may be freed at any time: use fault_guard. */
#ifndef HOTSPOT_THREAD_H
#define HOTSPOT_THREAD_H

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* HotSpot's JavaThreadState. An odd value is the transition out of the one below it. */
enum { THREAD_IN_NATIVE = 4, THREAD_IN_VM = 6, THREAD_IN_JAVA = 8, THREAD_BLOCKED = 10 };

struct frame_pointers {
    uintptr_t pc, sp, fp;
};

bool vm_thread_open(JNIEnv *jni);

/* The JavaThread* of a java.lang.Thread; 0 if it is virtual or not running. */
uintptr_t vm_thread_of(JNIEnv *jni, jobject thread);

/* The rest is safe in signal handlers. */
uintptr_t vm_thread_of_jni(JNIEnv *jni);
void vm_thread_prefetch(uintptr_t thread); /* its state and anchor; needs no guard */
int vm_thread_state(uintptr_t thread);
pid_t vm_thread_tid(uintptr_t thread);
uintptr_t vm_thread_stack_base(uintptr_t thread); /* the high end */
size_t vm_thread_stack_bytes(uintptr_t thread);

/* The last Java frame of a thread that has left Java code; `sp` is 0 otherwise. `pc` may be 0, and
 * is then found below `sp`. */
struct frame_pointers vm_thread_anchor(uintptr_t thread);

/* The same for the Java frames beneath a call from the JVM or JNI: from its JavaCallWrapper*, or
 * from the JavaFrameAnchor itself. */
struct frame_pointers vm_thread_wrapper_anchor(uintptr_t wrapper);
struct frame_pointers vm_thread_read_anchor(uintptr_t anchor);

/* It is waiting to enter a synchronized block. */
bool vm_thread_awaits_monitor(uintptr_t thread);

/* Frames are being rebuilt by a deoptimization, and cannot be walked. */
bool vm_thread_is_unpacking(uintptr_t thread);

/* Thread.threadId() of the virtual thread that is mounted, or else of the thread; 0 if unknown. */
int64_t vm_thread_mounted_id(uintptr_t thread);

#endif
