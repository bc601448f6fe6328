/* Records the phases of a start-up.
 *
 * The launcher calls `main`, and the JDK each Java agent's `premain`, through the first thread's
 * JNI functions. Until `main`, that thread gets a copy of the table in which we see those calls.
 * A breakpoint would do too, but asking for one slows the whole run. */
#include "probes/phases.h"

#include "journal/journal.h"
#include "journal/types.h"
#include "probes/probe.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static struct jfr_type event_phase = {
    .name = "jfrtui.Phase",
    .kind = JFR_EVENT,
    .label = "Phase",
    .description = "A point in the life of the process",
    CATEGORY("Java Application"),
    JFR_FIELDS(FIELD_START_TIME, {"name", &jfr_string, "Name"}),
};

static jvmtiEnv *jvmti;
static bool is_ready;
static const struct JNINativeInterface_ *jvm_functions;
static union {
    struct JNINativeInterface_ functions;
    void *room_for_newer_jdks[256];
} watching;

void phases_mark(const char *format, ...)
{
    char name[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    JOURNAL_RECORD(&event_phase, {.integer = journal_now()}, journal_text(name));
}

/* A Java agent that comes before us on the command line runs before our `start`. */
static void mark_ready(void)
{
    if (!is_ready)
        phases_mark("VM ready");
    is_ready = true;
}

static void mark_premain(JNIEnv *jni, jstring class_name)
{
    const char *text = (*jni)->GetStringUTFChars(jni, class_name, NULL);
    if (!text) {
        (*jni)->ExceptionClear(jni);
        return;
    }
    mark_ready();
    phases_mark("premain %s", text);
    (*jni)->ReleaseStringUTFChars(jni, class_name, text);
}

static void note_call(JNIEnv *jni, jmethodID method, va_list arguments)
{
    char *name;
    if ((*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) != JVMTI_ERROR_NONE)
        return;
    if (strcmp(name, "main") == 0) {
        *jni = jvm_functions;
        phases_mark("main");
    } else if (strcmp(name, "loadClassAndCallPremain") == 0) {
        va_list copy;
        va_copy(copy, arguments);
        mark_premain(jni, va_arg(copy, jstring));
        va_end(copy);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
}

static void JNICALL call_static_void(JNIEnv *jni, jclass holder, jmethodID method, ...)
{
    va_list arguments;
    va_start(arguments, method);
    note_call(jni, method, arguments);
    jvm_functions->CallStaticVoidMethodV(jni, holder, method, arguments);
    va_end(arguments);
}

static void JNICALL call_void(JNIEnv *jni, jobject object, jmethodID method, ...)
{
    va_list arguments;
    va_start(arguments, method);
    note_call(jni, method, arguments);
    jvm_functions->CallVoidMethodV(jni, object, method, arguments);
    va_end(arguments);
}

static void JNICALL on_vm_start(jvmtiEnv *env, JNIEnv *jni)
{
    jvm_functions = *jni;
    memcpy(&watching, jvm_functions, sizeof watching);
    watching.functions.CallStaticVoidMethod = call_static_void;
    watching.functions.CallVoidMethod = call_void;
    *jni = &watching.functions;
}

/* A program that embeds the JVM may never call a `main`. */
static bool has_standard_launcher(void)
{
    char *launcher;
    if ((*jvmti)->GetSystemProperty(jvmti, "sun.java.launcher", &launcher) != JVMTI_ERROR_NONE)
        return false;
    bool standard = strcmp(launcher, "SUN_STANDARD") == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)launcher);
    return standard;
}

static void prepare(void)
{
    journal_declare(&event_phase);
    phases_mark(session.attached ? "attached" : "agent loaded");
    if (!session.attached &&
        probe_jvmti(&jvmti, NULL, &(jvmtiEventCallbacks){.VMStart = on_vm_start}) &&
        has_standard_launcher())
        probe_event(jvmti, JVMTI_EVENT_VM_START, true);
}

static void start(JNIEnv *jni)
{
    if (!session.attached)
        mark_ready();
}

static void stop(JNIEnv *jni)
{
    if (!jni)
        phases_mark("exit");
}

const struct probe phases_probe = {.prepare = prepare, .start = start, .stop = stop};
