/* Records each class that is loaded, once. */
#include "hash.h"
#include "hotspot/vm.h"
#include "journal/names.h"
#include "journal/threads.h"
#include "journal/types.h"
#include "probes/probe.h"

#include <string.h>

static struct jfr_type event_class_load = {
    .name = "jdk.ClassLoad",
    .kind = JFR_EVENT,
    .label = "Class Load",
    .description =
        "A class was defined; those that the JVM needs to start are dated when it is ready",
    CATEGORY("Java Virtual Machine", "Class Loading"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD,
               FIELD_POOLED("loadedClass", type_class, "Loaded Class"),
               FIELD_POOLED("definingClassLoader", type_class_loader, "Defining Class Loader")),
};

static const char own_prefix[] = "Ljava/lang/Jfrtui";

static jvmtiEnv *jvmti;
static jfieldID loader_name_field; /* NULL on JDK 8 */

/* The JVM announces a class again for each loader that finds it through another. A class that is
 * linked is such a repeat. The others are mostly recent, and this remembers the recent ones. */
enum { RECENT_SETS = 2048, RECENT_WAYS = 8 };
static _Atomic uint32_t recent[RECENT_SETS][RECENT_WAYS];

static bool was_seen(uint64_t hash)
{
    _Atomic uint32_t *set = recent[hash % RECENT_SETS];
    uint32_t mark = (uint32_t)(hash >> 32) | 1, empty = 0;
    for (int way = 0; way < RECENT_WAYS; way++) {
        if (!set[way] && atomic_compare_exchange_strong(&set[way], &empty, mark))
            return false;
        if (set[way] == mark)
            return true;
        empty = 0;
    }
    set[hash / RECENT_SETS % RECENT_WAYS] = mark;
    return false;
}

enum { LOADER_NAME_CHARS = 100 };

/* What JNI has to say is fetched before a lane is taken, since it can block for a safepoint. */
struct class_reference {
    jclass object;
    uintptr_t klass; /* only with vm_internals */
};

static struct class_reference refer_to(JNIEnv *jni, jclass object)
{
    return (struct class_reference){object,
                                    object && vm_internals ? metadata_klass_of(jni, object) : 0};
}

static uint64_t class_key(struct lane *lane, struct class_reference reference)
{
    if (reference.klass)
        return names_vm_class(lane, reference.klass);
    return reference.object ? names_jvmti_class(lane, reference.object) : 0;
}

/* NULL if it has none. */
static const char *loader_name(JNIEnv *jni, jobject loader, char text[3 * LOADER_NAME_CHARS + 1])
{
    if (!loader)
        return "bootstrap";
    jstring name =
        loader_name_field ? (*jni)->GetObjectField(jni, loader, loader_name_field) : NULL;
    if (!name)
        return NULL;
    jsize length = (*jni)->GetStringLength(jni, name);
    (*jni)->GetStringUTFRegion(jni, name, 0,
                               length < LOADER_NAME_CHARS ? length : LOADER_NAME_CHARS, text);
    text[names_to_utf8(text, strlen(text))] = 0;
    return text;
}

static void write_class(JNIEnv *jni, jclass klass, jobject loader, int64_t now)
{
    char text[3 * LOADER_NAME_CHARS + 1] = "";
    const char *name = loader_name(jni, loader, text);
    struct class_reference loaded = refer_to(jni, klass);
    struct class_reference loader_class =
        refer_to(jni, loader ? (*jni)->GetObjectClass(jni, loader) : NULL);
    struct lane *lane = journal_enter();
    if (!lane)
        return;
    const struct jfr_value loader_fields[] = {{.key = class_key(lane, loader_class)},
                                              {.key = journal_name(lane, &type_symbol, name)}};
    JOURNAL_WRITE(lane, &event_class_load, {.integer = now},
                  {.key = threads_key(lane, threads_current())}, {.key = class_key(lane, loaded)},
                  {.key = journal_constant(lane, &type_class_loader, loader_fields)});
    journal_leave(lane);
}

/* Such a class is announced only once, and already linked. Its name ends in a number. */
static bool is_hidden(const char *signature)
{
    const char *dot = strrchr(signature, '.'), *end = dot ? dot : strrchr(signature, '/');
    return end && end[1] >= '0' && end[1] <= '9';
}

static void record_class(JNIEnv *jni, jclass klass, bool is_linked, int64_t now)
{
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, klass, &signature, NULL) != JVMTI_ERROR_NONE)
        return;
    bool wanted = signature[0] == 'L' && strncmp(signature, own_prefix, strlen(own_prefix)) != 0 &&
                  (!is_linked || is_hidden(signature));
    uint64_t name_hash = hash_bytes(signature, strlen(signature), 0);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);

    jobject loader;
    jint loader_identity = 0;
    if (!wanted || (*jvmti)->GetClassLoader(jvmti, klass, &loader) != JVMTI_ERROR_NONE)
        return;
    if (loader)
        (*jvmti)->GetObjectHashCode(jvmti, loader, &loader_identity);
    if (is_linked || !was_seen(hash_word(name_hash, loader_identity)))
        write_class(jni, klass, loader, now);
}

static void JNICALL on_class_load(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass klass)
{
    jint status;
    if ((*env)->GetClassStatus(env, klass, &status) == JVMTI_ERROR_NONE)
        record_class(jni, klass, status & JVMTI_CLASS_STATUS_PREPARED, journal_now());
}

static void record_boot_classes(JNIEnv *jni)
{
    jint count;
    jclass *classes;
    int64_t now = journal_now();
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &classes) != JVMTI_ERROR_NONE)
        return;
    (*jni)->EnsureLocalCapacity(jni, 2 * count); /* for -Xcheck:jni, which counts references */
    for (jint i = 0; i < count; i++)
        record_class(jni, classes[i], false, now);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)classes);
}

static void prepare(void)
{
    journal_declare(&event_class_load);
}

static void start(JNIEnv *jni)
{
    jclass loader_class = vm_version > 8 ? (*jni)->FindClass(jni, "java/lang/ClassLoader") : NULL;
    if (loader_class)
        loader_name_field = (*jni)->GetFieldID(jni, loader_class, "name", "Ljava/lang/String;");
    (*jni)->ExceptionClear(jni);
    if (probe_jvmti(&jvmti, NULL, &(jvmtiEventCallbacks){.ClassLoad = on_class_load}) &&
        probe_event(jvmti, JVMTI_EVENT_CLASS_LOAD, true) && !session.attached)
        record_boot_classes(jni);
}

static void stop(JNIEnv *jni)
{
    if (jni && jvmti)
        probe_event(jvmti, JVMTI_EVENT_CLASS_LOAD, false);
}

const struct probe classes_probe = {.prepare = prepare, .start = start, .stop = stop};
