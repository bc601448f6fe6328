/* The JVM's platform threads. Records are reused but never unmapped, so any thread may read one. */
#ifndef JOURNAL_THREADS_H
#define JOURNAL_THREADS_H

#include "journal/journal.h"

#include <jvmti.h>
#include <stdatomic.h>
#include <sys/types.h>

enum { THREADS_MAX = 1 << 16, THREAD_NAME_BYTES = 128 };

struct app_thread {
    /* Odd while the thread lives. Released after the fields below are set; another thread reads it
     * before and after using them. */
    _Atomic uint32_t life;
    pid_t tid;           /* 0 if unknown, which happens only without vm_internals */
    uintptr_t vm_thread; /* HotSpot's JavaThread*; 0 without vm_internals */
    int64_t java_id;
    jthread object; /* a global reference, only without vm_internals */
    char name[THREAD_NAME_BYTES];
    _Atomic uint64_t cached_key; /* generation and key */
    _Atomic uint32_t max_depth;
    struct app_thread *next_unused;
};

/* The calling platform or carrier thread, or NULL if it has no record. Safe in signal handlers. */
struct app_thread *threads_current(void);

/* The same, but makes the record if there is none yet. Uses JNI, so call it outside a lane. */
struct app_thread *threads_attach_current(JNIEnv *jni);

/* Its java.lang.Thread, or NULL. JVMTI may be asked about it until it is released, which may hold
 * up its end. One at a time, and only without vm_internals. */
jthread threads_hold(JNIEnv *jni, struct app_thread *record);
void threads_release(JNIEnv *jni, jthread object);

/* Of any java.lang.Thread, also a virtual one. */
int64_t threads_java_id(JNIEnv *jni, jthread thread);
void threads_copy_name(JNIEnv *jni, jthread thread, char name[THREAD_NAME_BYTES]);

/* Every record lies below threads_end(); those with an even `life` are unused. */
struct app_thread *threads_begin(void);
struct app_thread *threads_end(void);

/* The thread's key, or 0 for NULL. All three are safe in signal handlers. */
uint64_t threads_platform_key(struct lane *lane, struct app_thread *thread);

/* The key of the virtual thread that it carries, if that can be read, or else its own. */
uint64_t threads_key(struct lane *lane, struct app_thread *thread);

/* The key of a virtual thread (`tid` 0), or of a thread that is not a Java thread (`java_id` 0). */
uint64_t threads_other_key(struct lane *lane, int64_t java_id, pid_t tid, const char *name);

/* Makes records for the threads that are running already. `watch` is called first, and from then on
 * must pass each thread that starts to threads_attach_current, and each that ends to
 * threads_remove_current. */
bool threads_open(JNIEnv *jni, bool (*watch)(void));

void threads_remove_current(JNIEnv *jni);

/* For a thread that ended unseen. Does nothing unless the record still has this `life`. `jni` may
 * be NULL under vm_internals. */
void threads_remove(JNIEnv *jni, struct app_thread *record, uint32_t life);
void threads_close(JNIEnv *jni);

#endif
