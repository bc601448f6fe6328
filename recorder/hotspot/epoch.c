#include "hotspot/epoch.h"

#include "hotspot/vm.h"

#include <stdatomic.h>

static _Atomic uint64_t changes;
static const int64_t no_counter;
static const volatile int64_t *unloaded_classes = &no_counter, *unloaded_shared = &no_counter;
static jvmtiEnv *collections;
static jvmtiError (*jvm_redefine)(jvmtiEnv *, jint, const jvmtiClassDefinition *);
static jvmtiError (*jvm_retransform)(jvmtiEnv *, jint, const jclass *);
static bool hooked;

uint64_t metadata_epoch(void)
{
    return atomic_load_explicit(&changes, memory_order_relaxed) + *unloaded_classes +
           *unloaded_shared;
}

static jvmtiError JNICALL redefine(jvmtiEnv *jvmti, jint count, const jvmtiClassDefinition *classes)
{
    changes++;
    jvmtiError error = jvm_redefine(jvmti, count, classes);
    changes++;
    return error;
}

static jvmtiError JNICALL retransform(jvmtiEnv *jvmti, jint count, const jclass *classes)
{
    changes++;
    jvmtiError error = jvm_retransform(jvmti, count, classes);
    changes++;
    return error;
}

static void JNICALL on_collection(jvmtiEnv *jvmti)
{
    changes++;
}

/* HotSpot's environments share one writable table, so this sees every agent's calls. JVMTI's own
 * way to see them, the class file hook, would slow the loading of every shared class. */
static struct jvmtiInterface_1_ *function_table(void)
{
    return (struct jvmtiInterface_1_ *)*vm_jvmti;
}

void epoch_start(JavaVM *jvm)
{
    struct jvmtiInterface_1_ *table = function_table();
    if (!hooked) {
        jvm_redefine = table->RedefineClasses;
        jvm_retransform = table->RetransformClasses;
        table->RedefineClasses = redefine;
        table->RetransformClasses = retransform;
        hooked = true;
    }

    const volatile int64_t *counter = vm_counter("java.cls.unloadedClasses");
    const volatile int64_t *shared = vm_counter("java.cls.sharedUnloadedClasses");
    if (counter && shared) {
        unloaded_classes = counter;
        unloaded_shared = shared;
        return;
    }
    /* Under -XX:-UsePerfData any collection may have unloaded classes. */
    if (!collections && (*jvm)->GetEnv(jvm, (void **)&collections, JVMTI_VERSION_1_2) != JNI_OK)
        return;
    jvmtiCapabilities wanted = {.can_generate_garbage_collection_events = 1};
    jvmtiEventCallbacks callbacks = {.GarbageCollectionStart = on_collection};
    (*collections)->AddCapabilities(collections, &wanted);
    (*collections)->SetEventCallbacks(collections, &callbacks, sizeof callbacks);
    (*collections)
        ->SetEventNotificationMode(collections, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                   NULL);
}

void epoch_stop(void)
{
    /* An agent that hooked the table after us calls ours, so then they must stay. */
    struct jvmtiInterface_1_ *table = function_table();
    if (table->RedefineClasses == redefine && table->RetransformClasses == retransform) {
        table->RedefineClasses = jvm_redefine;
        table->RetransformClasses = jvm_retransform;
        hooked = false;
    }
    if (collections)
        (*collections)->DisposeEnvironment(collections);
    collections = NULL;
}
