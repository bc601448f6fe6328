#include "probes/injected.h"

#include "probes/probe.h"

#include <string.h>

#define EMBED(symbol, file)                                                                      \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" INJECTED_CLASSES file "\"\n" #symbol \
            "_end:\n.popsection");                                                               \
    extern __attribute__((visibility("hidden"))) const jbyte(symbol)[], symbol##_end[]

EMBED(exceptions_class, "JfrtuiExceptions.class");
EMBED(depth_class, "JfrtuiDepth.class");

static struct injected {
    const char *name;
    const jbyte *begin, *end;
    jclass klass;
    jmethodID *methods; /* set once it is ready */
    jint method_count;
} classes[INJECTED_COUNT] = {
    [INJECTED_EXCEPTIONS] = {"java.lang.JfrtuiExceptions", exceptions_class, exceptions_class_end},
    [INJECTED_DEPTH] = {"java.lang.JfrtuiDepth", depth_class, depth_class_end},
};

static struct injected *binding;
static const JNINativeMethod *unbound;

static void JNICALL on_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass klass)
{
    if (!(*jni)->IsSameObject(jni, klass, binding->klass))
        return;
    for (; unbound->name; unbound++)
        if ((*jni)->RegisterNatives(jni, klass, unbound, 1))
            return;
    (*jvmti)->GetClassMethods(jvmti, klass, &binding->method_count, &binding->methods);
}

/* Binding a native of java.base prints a warning on JDK 17 and later, unless the caller is a boot
 * class. So it is done beneath Class.forName. */
static void bind(JNIEnv *jni, struct injected *injected)
{
    static jvmtiEnv *jvmti;
    jthread self;
    jclass class_class = (*jni)->GetObjectClass(jni, injected->klass);
    jmethodID for_name =
        (*jni)->GetStaticMethodID(jni, class_class, "forName",
                                  "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
    jstring name = for_name ? (*jni)->NewStringUTF(jni, injected->name) : NULL;
    if (!name || !probe_jvmti(&jvmti, NULL, &(jvmtiEventCallbacks){.ClassPrepare = on_prepare}) ||
        (*jvmti)->GetCurrentThread(jvmti, &self))
        return;
    binding = injected;
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, self);
    (*jni)->CallStaticObjectMethod(jni, class_class, for_name, name, JNI_TRUE, NULL);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, JVMTI_EVENT_CLASS_PREPARE, self);
}

jclass injected_define(JNIEnv *jni, enum injected_class which, const JNINativeMethod *natives)
{
    struct injected *injected = &classes[which];
    if (!injected->klass) {
        jclass klass =
            (*jni)->DefineClass(jni, NULL, NULL, injected->begin, injected->end - injected->begin);
        injected->klass = klass ? (*jni)->NewGlobalRef(jni, klass) : NULL;
        unbound = natives;
        if (injected->klass)
            bind(jni, injected);
        (*jni)->ExceptionClear(jni);
    }
    return injected->methods ? injected->klass : NULL;
}

bool injected_is(JNIEnv *jni, jclass klass)
{
    for (const struct injected *injected = classes; injected < classes + INJECTED_COUNT; injected++)
        if ((*jni)->IsSameObject(jni, klass, injected->klass))
            return true;
    return false;
}

bool injected_owns(jmethodID method)
{
    for (const struct injected *injected = classes; injected < classes + INJECTED_COUNT; injected++)
        for (jint i = 0; i < injected->method_count; i++)
            if (injected->methods[i] == method)
                return true;
    return false;
}

void injected_set_flag(JNIEnv *jni, jclass klass, const char *field, bool value)
{
    (*jni)->SetStaticBooleanField(jni, klass, (*jni)->GetStaticFieldID(jni, klass, field, "Z"),
                                  value);
}

bool injected_hand_over(jvmtiEnv *jvmti, struct input bytes, jint *size, unsigned char **data)
{
    if ((*jvmti)->Allocate(jvmti, (jlong)bytes.left, data))
        return false;
    memcpy(*data, bytes.at, bytes.left);
    *size = (jint)bytes.left;
    return true;
}
