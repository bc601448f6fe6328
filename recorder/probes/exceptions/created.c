#include "probes/exceptions/created.h"

#include "hotspot/throwables.h"
#include "hotspot/vm.h"
#include "probes/compilations.h"
#include "probes/exceptions/constructors.h"
#include "probes/exceptions/event.h"
#include "probes/injected.h"
#include "probes/probe.h"

/* The same as in JfrtuiExceptions.java. */
enum { FLAG_ERROR = 1, FLAG_COMPLETED = 2 };

static jclass hook;

static void JNICALL record(JNIEnv *jni, jclass unused, jclass type, jstring text, jint length,
                           jclass cause_type, jint flags, jlong virtual_id, jstring virtual_name)
{
    struct message message;
    message_read(&message, jni, text, length);
    exception_write(&(struct exception){
        .origin = flags & FLAG_COMPLETED ? AT_COMPLETION : AT_THROWABLE,
        .is_error = flags & FLAG_ERROR,
        .jni = jni,
        .type = type,
        .cause_type = cause_type,
        .message = &message,
        .virtual_id = virtual_id,
        .virtual_name = virtual_name,
    });
}

static enum redefinition_cost redefinition_cost(void)
{
    return session.attached ? throwables_redefinition_cost() : DISCARDS_DEPENDENTS;
}

static void around_redefinition(enum redefinition_cost cost, bool finished)
{
    if (cost == DISCARDS_ALL)
        compilations_discard(finished);
    else if (cost == DISCARDS_REFERRERS)
        throwables_spare_code(!finished);
}

static bool define_hook(JNIEnv *jni)
{
    const JNINativeMethod natives[] = {
        {"record", "(Ljava/lang/Class;Ljava/lang/String;ILjava/lang/Class;IJLjava/lang/String;)V",
         record},
        {0}};
    hook = injected_define(jni, INJECTED_EXCEPTIONS, natives);
    if (!hook)
        return false;
    injected_set_flag(jni, hook, "messages", session.options.messages);
    if (vm_version >= 19) {
        jfieldID field = (*jni)->GetStaticFieldID(jni, hook, "virtualThread", "Ljava/lang/Class;");
        (*jni)->SetStaticObjectField(jni, hook, field,
                                     (*jni)->FindClass(jni, "java/lang/BaseVirtualThread"));
    }
    return true;
}

bool created_install(JNIEnv *jni)
{
    if (!constructors_prepare()) {
        probe_warn(PROBE_NAME, "exceptions are not recorded: this JVM cannot redefine classes");
        return false;
    }
    enum redefinition_cost cost = redefinition_cost();
    if (cost == DISCARDS_ALL && session.options.exceptions == EXCEPTIONS_AUTO) {
        probe_warn(PROBE_NAME, "exceptions are not recorded, since this JVM would discard all its "
                               "compiled code; --exceptions=created accepts that");
        return false;
    }
    if (!define_hook(jni)) {
        probe_warn(PROBE_NAME, "exceptions are not recorded: the JVM refused our class, as it does "
                               "when another copy of the agent has been in it");
        return false;
    }
    around_redefinition(cost, false);
    jvmtiError error = constructors_hook(jni);
    around_redefinition(cost, true);
    if (error) {
        constructors_unhook();
        probe_warn(PROBE_NAME,
                   "exceptions are not recorded: cannot edit Throwable (JVMTI error %d)", error);
        return false;
    }
    if (cost == DISCARDS_REFERRERS)
        probe_notice(PROBE_NAME, "code compiled before the attach was kept, and may create "
                                 "exceptions that have no stack trace without our seeing them");
    return true;
}

void created_start(JNIEnv *jni)
{
    injected_set_flag(jni, hook, "recording", true);
}

void created_stop(JNIEnv *jni)
{
    injected_set_flag(jni, hook, "recording", false);
    enum redefinition_cost cost = redefinition_cost();
    /* The first redefinition has paid that price, or shown that we cannot tell. */
    cost = cost == DISCARDS_ALL ? DISCARDS_DEPENDENTS : cost;
    around_redefinition(cost, false);
    constructors_unhook();
    around_redefinition(cost, true);
}
