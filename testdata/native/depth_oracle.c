/* The slow but certain way to each thread's maximum depth: JVMTI's MethodEntry and MethodExit.
 * Prints "oracle NAME DEPTH" on standard error as each thread ends. */
#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>

/* The numbers of JDK 21, whose header the build may not have. */
enum { VIRTUAL_THREAD_END = 88, CAN_SUPPORT_VIRTUAL_THREADS = 44, VERSION_21 = 0x30150000 };

struct depths {
    int now, deepest;
};

static struct depths *depths_of(jvmtiEnv *jvmti)
{
    struct depths *depths = NULL;
    if ((*jvmti)->GetThreadLocalStorage(jvmti, NULL, (void **)&depths) == 0 && !depths) {
        depths = calloc(1, sizeof *depths);
        (*jvmti)->SetThreadLocalStorage(jvmti, NULL, depths);
    }
    return depths;
}

static void JNICALL on_entry(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method)
{
    struct depths *depths = depths_of(jvmti);
    if (!depths)
        return;
    /* Frames entered before the events began still report their exits. */
    if (++depths->now <= 2)
        (*jvmti)->GetFrameCount(jvmti, NULL, &depths->now);
    if (depths->now > depths->deepest)
        depths->deepest = depths->now;
}

static void JNICALL on_return(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                              jboolean by_exception, jvalue value)
{
    struct depths *depths = NULL;
    if ((*jvmti)->GetThreadLocalStorage(jvmti, NULL, (void **)&depths) == 0 && depths)
        depths->now--;
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    struct depths *depths = NULL;
    jvmtiThreadInfo info;
    if ((*jvmti)->GetThreadLocalStorage(jvmti, thread, (void **)&depths) == 0 && depths &&
        (*jvmti)->GetThreadInfo(jvmti, thread, &info) == 0)
        fprintf(stderr, "oracle %s %d\n", info.name, depths->deepest);
}

/* A program that calls System.exit ends no thread. */
static void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    on_thread_end(jvmti, jni, NULL);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *jvm, char *options, void *reserved)
{
    jvmtiEnv *jvmti;
    jint version;
    (*jvm)->GetEnv(jvm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->GetVersionNumber(jvmti, &version);

    jvmtiCapabilities wanted = {.can_generate_method_entry_events = 1,
                                .can_generate_method_exit_events = 1};
    if (version >= VERSION_21)
        ((unsigned char *)&wanted)[CAN_SUPPORT_VIRTUAL_THREADS / 8] |=
            1 << CAN_SUPPORT_VIRTUAL_THREADS % 8;
    static void *callbacks[VIRTUAL_THREAD_END + 1];
    callbacks[JVMTI_EVENT_METHOD_ENTRY] = on_entry;
    callbacks[JVMTI_EVENT_METHOD_EXIT] = on_return;
    callbacks[JVMTI_EVENT_THREAD_END] = callbacks[VIRTUAL_THREAD_END] = on_thread_end;
    callbacks[JVMTI_EVENT_VM_DEATH] = on_death;
    if ((*jvmti)->AddCapabilities(jvmti, &wanted) ||
        (*jvmti)->SetEventCallbacks(
            jvmti, (jvmtiEventCallbacks *)&callbacks[JVMTI_MIN_EVENT_TYPE_VAL],
            sizeof callbacks - JVMTI_MIN_EVENT_TYPE_VAL * sizeof *callbacks))
        return JNI_ERR;
    for (int event = 0; event <= VIRTUAL_THREAD_END; event++)
        if (callbacks[event])
            (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
    return JNI_OK;
}
