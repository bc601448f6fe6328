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

static uint64_t class_key(struct lane *lane, JNIEnv *jni, jclass klass)
{
    return vm_internals ? names_vm_class(lane, metadata_klass_of(jni, klass))
                        : names_jvmti_class(lane, klass);
}

static uint64_t loader_key(struct lane *lane, JNIEnv *jni, jobject loader, uint64_t loader_hash)
{
    uint64_t key = journal_recall(lane, loader_hash);
    if (key)
        return key;
    struct jfr_value fields[2] = {0};
    if (loader) {
        fields[0].key = class_key(lane, jni, (*jni)->GetObjectClass(jni, loader));
        jstring name =
            loader_name_field ? (*jni)->GetObjectField(jni, loader, loader_name_field) : NULL;
        enum { NAME_CHARS = 100 };
        char text[3 * NAME_CHARS + 1] = "";
        if (name) {
            jsize length = (*jni)->GetStringLength(jni, name);
            (*jni)->GetStringUTFRegion(jni, name, 0, length < NAME_CHARS ? length : NAME_CHARS,
                                       text);
            text[names_to_utf8(text, strlen(text))] = 0;
            fields[1].key = journal_name(lane, &type_symbol, text);
        }
    } else {
        fields[1].key = journal_name(lane, &type_symbol, "bootstrap");
    }
    key = journal_constant(lane, &type_class_loader, fields);
    journal_remember(lane, loader_hash, key);
    return key;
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
    uint64_t loader_hash = hash_word((uintptr_t)recent, loader_identity);

    struct lane *lane =
        is_linked || !was_seen(hash_word(loader_hash, name_hash)) ? journal_enter() : NULL;
    if (lane) {
        JOURNAL_WRITE(lane, &event_class_load, {.integer = now},
                      {.key = threads_key(lane, threads_current())},
                      {.key = class_key(lane, jni, klass)},
                      {.key = loader_key(lane, jni, loader, loader_hash)});
        journal_leave(lane);
    }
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
