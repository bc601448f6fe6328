#include "probes/exceptions/thrown.h"

#include "hotspot/vm.h"
#include "probes/exceptions/constructors.h"
#include "probes/exceptions/event.h"
#include "probes/probe.h"

static jvmtiEnv *jvmti;
static jclass error_class, null_pointer_class, virtual_class;
static jfieldID message_field, cause_field, thread_id_field, thread_name_field;
static jmethodID get_message, get_cause;

/* What a getter throws, such as an overflow, is not the program's. */
static _Thread_local bool is_asking;

static jobject ask(JNIEnv *jni, jobject exception, jmethodID getter)
{
    is_asking = true;
    jobject answer = (*jni)->CallObjectMethod(jni, exception, getter);
    (*jni)->ExceptionClear(jni);
    is_asking = false;
    return answer;
}

static void JNICALL on_exception(jvmtiEnv *unused, JNIEnv *jni, jthread thread, jmethodID method,
                                 jlocation location, jobject thrown, jmethodID catch_method,
                                 jlocation catch_location)
{
    if (is_asking)
        return;
    jclass type = (*jni)->GetObjectClass(jni, thrown);
    bool is_late =
        (*jni)->IsSameObject(jni, type, null_pointer_class) || constructors_builds_late(jni, type);
    jstring text = !session.options.messages ? NULL
                   : is_late                 ? ask(jni, thrown, get_message)
                                             : (*jni)->GetObjectField(jni, thrown, message_field);
    jobject cause =
        is_late ? ask(jni, thrown, get_cause) : (*jni)->GetObjectField(jni, thrown, cause_field);
    bool has_cause = cause && !(*jni)->IsSameObject(jni, cause, thrown);
    bool is_virtual = virtual_class && (*jni)->IsInstanceOf(jni, thread, virtual_class);

    struct message message;
    message_read(&message, jni, text, text ? (*jni)->GetStringLength(jni, text) : 0);
    exception_write(&(struct exception){
        .origin = AT_SITE,
        .is_error = (*jni)->IsInstanceOf(jni, thrown, error_class),
        .jni = jni,
        .type = type,
        .cause_type = has_cause ? (*jni)->GetObjectClass(jni, cause) : NULL,
        .message = &message,
        .virtual_id = is_virtual ? (*jni)->GetLongField(jni, thread, thread_id_field) : 0,
        .virtual_name = is_virtual ? (*jni)->GetObjectField(jni, thread, thread_name_field) : NULL,
        .catch_method = catch_method,
        .catch_location = catch_location,
    });
}

bool thrown_prepare(void)
{
    return probe_jvmti(&jvmti, &(jvmtiCapabilities){.can_generate_exception_events = 1},
                       &(jvmtiEventCallbacks){.Exception = on_exception});
}

static jclass keep_class(JNIEnv *jni, const char *name)
{
    return (*jni)->NewGlobalRef(jni, (*jni)->FindClass(jni, name));
}

bool thrown_start(JNIEnv *jni)
{
    jclass throwable = (*jni)->FindClass(jni, "java/lang/Throwable");
    error_class = keep_class(jni, "java/lang/Error");
    null_pointer_class = keep_class(jni, "java/lang/NullPointerException");
    get_message = (*jni)->GetMethodID(jni, throwable, "getMessage", "()Ljava/lang/String;");
    get_cause = (*jni)->GetMethodID(jni, throwable, "getCause", "()Ljava/lang/Throwable;");
    message_field = (*jni)->GetFieldID(jni, throwable, "detailMessage", "Ljava/lang/String;");
    cause_field = (*jni)->GetFieldID(jni, throwable, "cause", "Ljava/lang/Throwable;");
    if (vm_version >= 19) {
        virtual_class = keep_class(jni, "java/lang/BaseVirtualThread");
        thread_id_field = (*jni)->GetFieldID(jni, virtual_class, "tid", "J");
        thread_name_field = (*jni)->GetFieldID(jni, virtual_class, "name", "Ljava/lang/String;");
    }
    bool found = !(*jni)->ExceptionCheck(jni);
    (*jni)->ExceptionClear(jni);
    constructors_load(jni);
    return found && probe_event(jvmti, JVMTI_EVENT_EXCEPTION, true);
}

void thrown_stop(void)
{
    probe_event(jvmti, JVMTI_EVENT_EXCEPTION, false);
}
