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

/* Gives a lane, and the loader's identity hash above its key. The lane is NULL on failure. */
static struct lane *ask_for_loader(JNIEnv *jni, jclass klass, uint64_t *entry)
{
    jobject loader;
    jint identity = 0;
    if ((*jvmti)->GetClassLoader(jvmti, klass, &loader) != JVMTI_ERROR_NONE)
        return NULL;
    if (loader)
        (*jvmti)->GetObjectHashCode(jvmti, loader, &identity);
    char text[3 * LOADER_NAME_CHARS + 1] = "";
    const char *name = loader_name(jni, loader, text);
    jclass type = loader ? (*jni)->GetObjectClass(jni, loader) : NULL;
    uintptr_t vm_type = type && vm_internals ? metadata_klass_of(jni, type) : 0;

    struct lane *lane = journal_enter();
    if (lane) {
        const struct jfr_value fields[] = {{.key = names_any_class(lane, vm_type, type)},
                                           {.key = journal_name(lane, &type_symbol, name)}};
        *entry = (uint64_t)identity << 32 | journal_constant(lane, &type_class_loader, fields);
    }
    return lane;
}

/* The same without those calls into the JVM, for a loader that has been seen. */
static struct lane *find_loader(JNIEnv *jni, jclass klass, uintptr_t loader_data, uint64_t *entry)
{
    if (!loader_data)
        return ask_for_loader(jni, klass, entry);
    uint64_t hash = hash_word((uintptr_t)recent + (metadata_epoch() << 32), loader_data);
    struct lane *lane = journal_enter();
    if (!lane || (*entry = journal_recall(lane, hash)))
        return lane;
    journal_leave(lane);
    if ((lane = ask_for_loader(jni, klass, entry)))
        journal_remember(lane, hash, *entry);
    return lane;
}

static void write_class(JNIEnv *jni, jclass klass, const struct class_names *names,
                        uintptr_t loader_data, bool may_repeat, int64_t now)
{
    uint64_t loader;
    struct lane *lane = find_loader(jni, klass, loader_data, &loader);
    if (!lane)
        return;
    uint64_t hash = hash_bytes(names->name.text, names->name.length, loader_data);
    if (!may_repeat || !was_seen(hash_word(hash, loader >> 32)))
        JOURNAL_WRITE(lane, &event_class_load, {.integer = now},
                      {.key = threads_key(lane, threads_current())},
                      {.key = names_class(lane, names)}, {.key = (uint32_t)loader});
    journal_leave(lane);
}

static void record_class(JNIEnv *jni, jclass klass, bool may_repeat, int64_t now)
{
    struct class_names names;
    uintptr_t vm_class = vm_internals ? metadata_klass_of(jni, klass) : 0;
    if (vm_class)
        names = metadata_class_names(vm_class);
    else if (!names_jvmti_borrow_class(klass, &names))
        return;
    if (names.name.text[0] != '[' && !names_is_injected(&names))
        write_class(jni, klass, &names, vm_class ? metadata_loader_data(vm_class) : 0, may_repeat,
                    now);
    if (!vm_class)
        names_jvmti_release_class(&names);
}

/* Such a class is announced only once, and already linked. Its signature ends in a number. */
static bool is_hidden(jclass klass)
{
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, klass, &signature, NULL) != JVMTI_ERROR_NONE)
        return false;
    const char *dot = strrchr(signature, '.'), *end = dot ? dot : strrchr(signature, '/');
    bool hidden = end && end[1] >= '0' && end[1] <= '9';
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return hidden;
}

static void JNICALL on_class_load(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass klass)
{
    jint status;
    if ((*env)->GetClassStatus(env, klass, &status) != JVMTI_ERROR_NONE)
        return;
    bool is_linked = status & JVMTI_CLASS_STATUS_PREPARED;
    if (!is_linked || is_hidden(klass))
        record_class(jni, klass, !is_linked, journal_now());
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
        record_class(jni, classes[i], true, now);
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
