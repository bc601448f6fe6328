#include "journal/threads.h"

#include "hotspot/fault.h"
#include "hotspot/thread.h"
#include "hotspot/vm.h"
#include "journal/names.h"
#include "journal/pages.h"
#include "journal/types.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static struct app_thread *records, *unused;
static _Atomic size_t record_count;
/* Only the first records can be of threads that did not make their own. */
static _Atomic size_t found_count;
static _Atomic uint32_t opening; /* odd while a recording is open */
static jfieldID java_id_field;
static jclass virtual_class;
static int64_t held_java_id; /* of the thread that must not end yet, or 0 */
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;

static _Thread_local struct {
    struct app_thread *record;
    uint32_t life, opening;
} self;

struct app_thread *threads_begin(void)
{
    return records;
}

struct app_thread *threads_end(void)
{
    return records + record_count;
}

static struct app_thread *adopt(struct app_thread *record, uint32_t when)
{
    self.life = record ? record->life : 0;
    self.record = record;
    self.opening = when;
    return record;
}

struct app_thread *threads_current(void)
{
    uint32_t now = opening;
    if (self.opening == now)
        return self.record && self.record->life == self.life ? self.record : NULL;
    if (now % 2 == 0)
        return NULL;
    pid_t tid = (pid_t)syscall(SYS_gettid);
    for (struct app_thread *record = records; record < records + found_count; record++)
        if (record->life % 2 && record->tid == tid)
            return adopt(record, now);
    return adopt(NULL, now);
}

int64_t threads_java_id(JNIEnv *jni, jthread thread)
{
    return (*jni)->GetLongField(jni, thread, java_id_field);
}

void threads_copy_name(JNIEnv *jni, jthread thread, char name[THREAD_NAME_BYTES])
{
    jvmtiThreadInfo info;
    name[0] = '\0';
    if ((*vm_jvmti)->GetThreadInfo(vm_jvmti, thread, &info))
        return;
    size_t length = names_to_utf8(info.name, strlen(info.name));
    if (length >= THREAD_NAME_BYTES)
        for (length = THREAD_NAME_BYTES - 1; length && (info.name[length] & 0xc0) == 0x80; length--)
            ;
    snprintf(name, THREAD_NAME_BYTES, "%.*s", (int)length, info.name);
    (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)info.name);
    (*jni)->DeleteLocalRef(jni, info.thread_group);
    (*jni)->DeleteLocalRef(jni, info.context_class_loader);
}

static void read_tid(void *argument)
{
    struct app_thread *record = argument;
    record->tid = vm_thread_tid(record->vm_thread);
}

/* `tid` is 0 for another thread than the caller. Needs the lock. */
static struct app_thread *add(JNIEnv *jni, jthread thread, pid_t tid, const char *name)
{
    int64_t java_id = threads_java_id(jni, thread);
    for (struct app_thread *record = records; tid && record < records + found_count; record++)
        if (record->life % 2 && record->java_id == java_id) {
            if (!record->tid)
                record->tid = tid;
            return record;
        }

    struct app_thread *record = unused ? unused : record_count < THREADS_MAX ? threads_end() : NULL;
    if (!record)
        return NULL;
    record->tid = tid;
    record->java_id = java_id;
    record->vm_thread = !vm_internals ? 0 : tid ? vm_thread_of_jni(jni) : vm_thread_of(jni, thread);
    if (vm_internals && !tid && (!record->vm_thread || !fault_guard(read_tid, record)))
        return NULL; /* it has ended meanwhile */
    record->object = vm_internals ? NULL : (*jni)->NewGlobalRef(jni, thread);
    memcpy(record->name, name, sizeof record->name);
    record->cached_key = 0;
    record->max_depth = 0;
    record->life++;
    if (record == unused)
        unused = record->next_unused;
    else
        record_count++;
    return record;
}

struct app_thread *threads_attach_current(JNIEnv *jni)
{
    struct app_thread *record = threads_current();
    jthread thread;
    if (record || (*vm_jvmti)->GetCurrentThread(vm_jvmti, &thread) || !thread)
        return record;
    char name[THREAD_NAME_BYTES];
    threads_copy_name(jni, thread, name);
    pthread_mutex_lock(&changing);
    if (opening % 2 && !(virtual_class && (*jni)->IsInstanceOf(jni, thread, virtual_class)))
        record = adopt(add(jni, thread, (pid_t)syscall(SYS_gettid), name), opening);
    pthread_mutex_unlock(&changing);
    (*jni)->DeleteLocalRef(jni, thread);
    return record;
}

static void remove_locked(JNIEnv *jni, struct app_thread *record)
{
    record->life++;
    if (record->object)
        (*jni)->DeleteGlobalRef(jni, record->object);
    record->object = NULL;
    record->next_unused = unused;
    unused = record;
}

void threads_remove(JNIEnv *jni, struct app_thread *record, uint32_t life)
{
    pthread_mutex_lock(&changing);
    if (record->life == life && life % 2) {
        int64_t java_id = record->java_id;
        remove_locked(jni, record);
        while (held_java_id && held_java_id == java_id)
            pthread_cond_wait(&released, &changing);
    }
    pthread_mutex_unlock(&changing);
}

void threads_remove_current(JNIEnv *jni)
{
    if (self.record)
        threads_remove(jni, self.record, self.life);
    /* The same OS thread can attach again: the launcher's does, as DestroyJavaVM. */
    adopt(NULL, opening);
}

jthread threads_hold(JNIEnv *jni, struct app_thread *record)
{
    pthread_mutex_lock(&changing);
    jthread object = record->object ? (*jni)->NewLocalRef(jni, record->object) : NULL;
    /* Before JDK 10, JVMTI reads freed memory if the thread ends during a call about it. */
    held_java_id = object && vm_version < 10 ? record->java_id : 0;
    pthread_mutex_unlock(&changing);
    return object;
}

void threads_release(JNIEnv *jni, jthread object)
{
    pthread_mutex_lock(&changing);
    held_java_id = 0;
    pthread_cond_signal(&released);
    pthread_mutex_unlock(&changing);
    (*jni)->DeleteLocalRef(jni, object);
}

static bool find_fields(JNIEnv *jni)
{
    jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
    java_id_field = thread_class ? (*jni)->GetFieldID(jni, thread_class, "tid", "J") : NULL;
    if (java_id_field && vm_version >= 19 && !virtual_class)
        virtual_class =
            (*jni)->NewGlobalRef(jni, (*jni)->FindClass(jni, "java/lang/BaseVirtualThread"));
    (*jni)->ExceptionClear(jni);
    return java_id_field != NULL;
}

bool threads_open(JNIEnv *jni, bool (*watch)(void))
{
    if (!find_fields(jni) || (!records && !(records = pages_map(THREADS_MAX * sizeof *records))))
        return false;
    jint count = 0;
    jthread *threads = NULL;
    pthread_mutex_lock(&changing);
    unused = NULL;
    record_count = found_count = 0;
    bool opened = watch() && !(*vm_jvmti)->GetAllThreads(vm_jvmti, &count, &threads);
    for (jint i = 0; i < count; i++) {
        char name[THREAD_NAME_BYTES];
        threads_copy_name(jni, threads[i], name);
        add(jni, threads[i], 0, name);
        (*jni)->DeleteLocalRef(jni, threads[i]);
    }
    found_count = record_count;
    opening += opened;
    pthread_mutex_unlock(&changing);
    (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)threads);
    return opened;
}

void threads_close(JNIEnv *jni)
{
    pthread_mutex_lock(&changing);
    opening += opening % 2;
    for (struct app_thread *record = records; record < threads_end(); record++)
        if (record->life % 2)
            remove_locked(jni, record);
    pthread_mutex_unlock(&changing);
}

static uint64_t key_of(struct lane *lane, int64_t java_id, pid_t tid, const char *name,
                       bool virtual)
{
    /* JMC tells threads apart by the OS id alone, so one that lacks it gets one above any tid. */
    enum { ABOVE_ALL_TIDS = 1 << 22 };
    const struct jfr_value fields[] = {
        journal_text(name),
        {.integer = tid ? tid : ABOVE_ALL_TIDS + java_id},
        journal_text(java_id ? name : NULL),
        {.integer = java_id},
        {.integer = virtual},
    };
    return journal_constant(lane, &type_thread, fields);
}

uint64_t threads_other_key(struct lane *lane, int64_t java_id, pid_t tid, const char *name)
{
    return key_of(lane, java_id, tid, name ? name : "", tid == 0);
}

uint64_t threads_platform_key(struct lane *lane, struct app_thread *thread)
{
    if (!thread)
        return 0;
    uint64_t cached = atomic_load_explicit(&thread->cached_key, memory_order_acquire);
    if (cached >> 32 == journal_generation(lane))
        return (uint32_t)cached;
    uint32_t life = thread->life;
    uint64_t key = key_of(lane, thread->java_id, thread->tid, thread->name, false);
    if (key) {
        thread->cached_key = (uint64_t)journal_generation(lane) << 32 | key;
        /* If the record has passed to another thread meanwhile, that one must not inherit this. */
        if (thread->life != life)
            thread->cached_key = 0;
    }
    return key;
}

struct mounted {
    uintptr_t vm_thread;
    int64_t id;
};

static void read_mounted(void *argument)
{
    struct mounted *mounted = argument;
    mounted->id = vm_thread_mounted_id(mounted->vm_thread);
}

uint64_t threads_key(struct lane *lane, struct app_thread *thread)
{
    struct mounted mounted = {thread ? thread->vm_thread : 0};
    if (vm_version >= 19 && mounted.vm_thread && fault_guard(read_mounted, &mounted) &&
        mounted.id > 0 && mounted.id != thread->java_id)
        return threads_other_key(lane, mounted.id, 0, NULL);
    return threads_platform_key(lane, thread);
}
