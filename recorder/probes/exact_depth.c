/* depth=exact: has every class edited to count its frames, and each thread's peak written. */
#include "hotspot/vm.h"
#include "probes/exact/climb.h"
#include "probes/exact/counter.h"
#include "probes/injected.h"
#include "probes/probes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* What `early` edits is kept through every retransformation, as added fields must be. `counting`
 * comes after other agents, which thus see the classes that they expect. */
static jvmtiEnv *early, *counting;
static bool is_prepared;
static atomic_bool is_counting;

static void JNICALL on_early_class(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                                   const char *name, jobject domain, jint size,
                                   const unsigned char *data, jint *new_size,
                                   unsigned char **new_data)
{
    struct output edited = {0};
    if (name && strcmp(name, THREAD_CLASS) == 0 &&
        counter_add_fields((struct input){data, size}, &edited) == CLASS_EDITED)
        injected_hand_over(jvmti, (struct input){edited.bytes, edited.size}, new_size, new_data);
    free(edited.bytes);
}

static bool add_counter(const char *name, struct input class_file, struct output *edited)
{
    bool complete;
    enum class_outcome outcome = counter_add(class_file, edited, &complete);
    if (!complete)
        climb_lose_exactness(name ? name : "a generated class", "could not be edited in full");
    return outcome == CLASS_EDITED;
}

static void JNICALL on_class(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                             const char *name, jobject domain, jint size, const unsigned char *data,
                             jint *new_size, unsigned char **new_data)
{
    struct output edited = {0};
    if (add_counter(name, (struct input){data, size}, &edited) &&
        !injected_hand_over(jvmti, (struct input){edited.bytes, edited.size}, new_size, new_data))
        climb_lose_exactness("memory", "ran out");
    free(edited.bytes);
}

static jbyteArray JNICALL edit_hidden_class(JNIEnv *jni, jclass unused, jbyteArray class_file)
{
    jbyte *bytes =
        class_file && is_counting ? (*jni)->GetByteArrayElements(jni, class_file, NULL) : NULL;
    if (!bytes)
        return class_file;
    struct output edited = {0};
    struct input input = {(const uint8_t *)bytes, (*jni)->GetArrayLength(jni, class_file)};
    bool is_edited = add_counter(NULL, input, &edited);
    (*jni)->ReleaseByteArrayElements(jni, class_file, bytes, JNI_ABORT);
    if (is_edited && (class_file = (*jni)->NewByteArray(jni, (jsize)edited.size)))
        (*jni)->SetByteArrayRegion(jni, class_file, 0, (jsize)edited.size, (jbyte *)edited.bytes);
    free(edited.bytes);
    return class_file;
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    climb_end_thread(jni, thread);
}

/* Spelled out, because the agent may be built against the headers of a JDK before 21. */
static bool watch_virtual_threads(const jvmtiEventCallbacks *others)
{
    enum { VIRTUAL_THREAD_END = 88, CAN_SUPPORT_VIRTUAL_THREADS = 44 };
    uint8_t capabilities[sizeof(jvmtiCapabilities)] = {[CAN_SUPPORT_VIRTUAL_THREADS / 8] =
                                                           1 << CAN_SUPPORT_VIRTUAL_THREADS % 8};
    union {
        jvmtiEventCallbacks named;
        jvmtiEventThreadEnd numbered[VIRTUAL_THREAD_END - JVMTI_MIN_EVENT_TYPE_VAL + 1];
    } callbacks = {.numbered = {0}};
    memcpy(&callbacks, others, sizeof *others);
    callbacks.numbered[VIRTUAL_THREAD_END - JVMTI_MIN_EVENT_TYPE_VAL] = on_thread_end;
    return probe_jvmti(&counting, (jvmtiCapabilities *)capabilities, NULL) &&
           !(*counting)->SetEventCallbacks(counting, &callbacks.named, sizeof callbacks) &&
           probe_event(counting, (jvmtiEvent)VIRTUAL_THREAD_END, true);
}

static void prepare(void)
{
    is_prepared = false;
    if (session.options.depth != DEPTH_EXACT)
        return;
    const jvmtiCapabilities from_the_start = {.can_generate_all_class_hook_events = 1,
                                              .can_generate_early_class_hook_events =
                                                  vm_version >= 9};
    is_prepared = probe_jvmti(&early, &from_the_start,
                              &(jvmtiEventCallbacks){.ClassFileLoadHook = on_early_class}) &&
                  probe_event(early, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
}

static void check_unmodifiable(jclass klass)
{
    char *signature;
    if ((*counting)->GetClassSignature(counting, klass, &signature, NULL))
        return;
    if (signature[0] == 'L' && strcmp(signature, "Ljdk/internal/vm/Continuation;") != 0)
        climb_lose_exactness(signature + 1, "was loaded before us, and cannot be edited");
    (*counting)->Deallocate(counting, (unsigned char *)signature);
}

static jvmtiError edit_loaded_classes(JNIEnv *jni)
{
    jint loaded, count = 0;
    jclass *classes;
    jvmtiError error = (*counting)->GetLoadedClasses(counting, &loaded, &classes);
    if (error)
        return error;
    (*jni)->EnsureLocalCapacity(jni, loaded);
    for (jint i = 0; i < loaded; i++) {
        jboolean modifiable = false;
        (*counting)->IsModifiableClass(counting, classes[i], &modifiable);
        if (!modifiable)
            check_unmodifiable(classes[i]);
        else if (!injected_is(jni, classes[i]))
            classes[count++] = classes[i];
    }
    error = (*counting)->RetransformClasses(counting, count, classes);
    (*counting)->Deallocate(counting, (unsigned char *)classes);
    return error;
}

static void start(JNIEnv *jni)
{
    if (session.options.depth != DEPTH_EXACT)
        return;
    const JNINativeMethod natives[] = {{"climb", "(L" THREAD_CLASS ";I)I", climb_to_peak},
                                       {"edit", "([B)[B", edit_hidden_class},
                                       {0}};
    const jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_class,
                                           .ThreadEnd = on_thread_end};
    if (is_prepared)
        probe_event(early, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
    if (!is_prepared ||
        !probe_jvmti(&counting, &(jvmtiCapabilities){.can_retransform_classes = 1}, &callbacks) ||
        !injected_define(jni, INJECTED_DEPTH, natives) || !climb_open(jni)) {
        probe_warn("depth",
                   "depth is only sampled: this JVM does not let us edit java.lang.Thread");
        return;
    }
    is_counting = true;
    probe_event(counting, JVMTI_EVENT_THREAD_END, true);
    if (vm_version >= 21 && !watch_virtual_threads(&callbacks))
        climb_lose_exactness("this JVM", "does not report the ends of virtual threads");
    probe_event(counting, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
    if (edit_loaded_classes(jni))
        climb_lose_exactness("the JDK's first classes", "could not be edited");
}

/* The edits stay. Undoing them would discard all compiled code, and they no longer call us. */
static void stop(JNIEnv *jni)
{
    if (!atomic_exchange(&is_counting, false))
        return;
    climb_close(jni ? jni : session.exit_jni);
    if (jni)
        probe_event(counting, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
}

const struct probe exact_depth_probe = {prepare, start, NULL, stop};
