#include "probes/exceptions/constructors.h"

#include "classfile/class.h"
#include "hotspot/vm.h"
#include "probes/injected.h"
#include "probes/probe.h"

#include <stdlib.h>
#include <string.h>

/* No class here extends another, Throwable aside, and none calls the application for its message.
 */
static struct target {
    const char *name;
    int until; /* the last JDK that needs it, or 0 */
    jclass klass;
    struct output original; /* only at launch */
    bool hooked;
} targets[] = {
    {"java/lang/Throwable"},
    {"java/io/InvalidClassException"},
    {"java/lang/ClassNotFoundException", .until = 11},
    {"java/lang/ExceptionInInitializerError", .until = 11},
    {"java/lang/reflect/InvocationTargetException"},
    {"java/lang/reflect/UndeclaredThrowableException", .until = 11},
    {"java/net/URISyntaxException"},
    {"java/nio/charset/MalformedInputException"},
    {"java/nio/charset/UnmappableCharacterException"},
    {"java/nio/file/FileSystemException"},
    {"java/nio/file/InvalidPathException"},
    {"java/security/PrivilegedActionException", .until = 11},
    {"java/util/IllegalFormatConversionException"},
    {"java/util/MissingFormatArgumentException"},
    {"java/util/UnknownFormatConversionException"},
    {"java/util/regex/PatternSyntaxException"},
    {"sun/nio/fs/UnixException"},
};

enum { TARGET_COUNT = sizeof targets / sizeof *targets };
static struct target *const throwable = targets, *const targets_end = targets + TARGET_COUNT;

/* What `loader` edits stays when another agent retransforms the class. */
static jvmtiEnv *loader, *retransformer;

struct hook_editor {
    struct class_editor editor;
    const struct target *target;
    struct method_edit edit;
};

static void load_field(struct snippet *call, struct pool *pool, const char *name, const char *type)
{
    snippet_local(call, OP_ALOAD, 0);
    snippet_constant(call, OP_GETFIELD,
                     pool_add_member(pool, POOL_FIELD, throwable->name, name, type));
}

static bool begin_class(struct class_editor *editor, struct pool *pool, struct input class_name)
{
    struct hook_editor *self = (struct hook_editor *)editor;
    struct snippet *call = &self->edit.before_return;
    const char *name = "completed", *descriptor = "(Ljava/lang/Throwable;)V";
    snippet_local(call, OP_ALOAD, 0);
    if (self->target == throwable) {
        name = "created";
        descriptor = "(Ljava/lang/Throwable;Ljava/lang/String;Ljava/lang/Throwable;)V";
        load_field(call, pool, "detailMessage", "Ljava/lang/String;");
        load_field(call, pool, "cause", "Ljava/lang/Throwable;");
    }
    snippet_constant(call, OP_INVOKESTATIC,
                     pool_add_member(pool, POOL_METHOD, EXCEPTIONS_CLASS, name, descriptor));
    self->edit.added_stack = 3;
    /* The hook needs a little stack and heap that the program may not have. */
    self->edit.guard_class = pool_add_class(pool, input_of_text("java/lang/VirtualMachineError"));
    return true;
}

static bool plan_method(struct class_editor *editor, const struct method *method,
                        struct method_edit *edit)
{
    *edit = ((struct hook_editor *)editor)->edit;
    return input_equals(method->name, "<init>") && !method_delegates(method) &&
           !method_calls_class(method, EXCEPTIONS_CLASS);
}

static bool add_hook(const struct target *target, struct input bytes, struct output *edited)
{
    struct hook_editor self = {{begin_class, plan_method}, target};
    return class_edit(bytes, &self.editor, edited) == CLASS_EDITED && !self.editor.refused_methods;
}

static struct input original_of(const struct target *target)
{
    return (struct input){target->original.bytes, target->original.size, target->original.failed};
}

static bool is_wanted(const struct target *target)
{
    return !target->until || vm_version <= target->until;
}

static void JNICALL on_class_file(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined,
                                  jobject class_loader, const char *name, jobject domain, jint size,
                                  const unsigned char *data, jint *new_size,
                                  unsigned char **new_data)
{
    struct target *target = targets;
    while (name && !class_loader && target < targets_end && strcmp(target->name, name) != 0)
        target++;
    if (!name || class_loader || target == targets_end || !is_wanted(target))
        return;

    struct input bytes = {data, size};
    if (!session.attached)
        output_input(&target->original, bytes);
    if (!session.attached && redefined) {
        /* Only the bytes were wanted. A broken class ends the retransformation before it costs. */
        injected_hand_over(jvmti, input_of_text("none"), new_size, new_data);
        return;
    }
    struct output edited = {0};
    if (add_hook(target, bytes, &edited) &&
        injected_hand_over(jvmti, (struct input){edited.bytes, edited.size}, new_size, new_data))
        target->hooked = true;
    free(edited.bytes);
}

bool constructors_prepare(void)
{
    const jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_class_file};
    return probe_jvmti(&retransformer, &(jvmtiCapabilities){.can_retransform_classes = 1},
                       &callbacks) &&
           (session.attached ||
            probe_jvmti(&loader, &(jvmtiCapabilities){.can_redefine_classes = 1}, &callbacks));
}

void constructors_load(JNIEnv *jni)
{
    for (struct target *target = targets; target < targets_end; target++) {
        if (target->klass || !is_wanted(target))
            continue;
        jclass klass = (*jni)->FindClass(jni, target->name);
        (*jni)->ExceptionClear(jni);
        target->klass = (*jni)->NewGlobalRef(jni, klass);
        (*jni)->DeleteLocalRef(jni, klass);
    }
}

static jvmtiError retransform(bool hooked)
{
    jclass classes[TARGET_COUNT];
    jint count = 0;
    for (struct target *target = targets; target < targets_end; target++)
        if (target->klass && target->hooked == hooked)
            classes[count++] = target->klass;
    return (*retransformer)->RetransformClasses(retransformer, count, classes);
}

/* While the class file hook is on, the JVM reads the file of every shared class that it loads, so
 * at launch it must go off again. Flight Recorder's retransformation would then erase an edit made
 * by retransforming, but it keeps one made by redefining. */
static jvmtiError redefine_loaded(void)
{
    jvmtiClassDefinition definitions[TARGET_COUNT];
    jint count = 0;
    probe_event(retransformer, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
    for (struct target *target = targets; target < targets_end; target++) {
        if (!target->klass || target->hooked)
            continue;
        struct output edited = {0};
        (*retransformer)->RetransformClasses(retransformer, 1, &target->klass);
        target->hooked = add_hook(target, original_of(target), &edited);
        if (target->hooked)
            definitions[count++] = (jvmtiClassDefinition){target->klass, edited.size, edited.bytes};
        else
            free(edited.bytes);
    }
    probe_event(retransformer, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
    jvmtiError error = (*loader)->RedefineClasses(loader, count, definitions);
    while (count > 0)
        free((void *)definitions[--count].class_bytes);
    return error;
}

/* After an attach the class file hook stays on instead: other agents may have edited these classes
 * by now, and a redefinition would have them do it a second time. */
jvmtiError constructors_hook(JNIEnv *jni)
{
    probe_event(session.attached ? retransformer : loader, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
    constructors_load(jni);
    if (!session.attached)
        probe_event(loader, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
    jvmtiError error = session.attached ? retransform(false) : redefine_loaded();
    return error || throwable->hooked ? error : JVMTI_ERROR_INVALID_CLASS_FORMAT;
}

static void restore_originals(void)
{
    jvmtiClassDefinition definitions[TARGET_COUNT];
    jint count = 0;
    for (struct target *target = targets; target < targets_end; target++)
        if (target->klass && target->hooked)
            definitions[count++] = (jvmtiClassDefinition){target->klass, target->original.size,
                                                          target->original.bytes};
    (*loader)->RedefineClasses(loader, count, definitions);
}

void constructors_unhook(void)
{
    probe_event(retransformer, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
    if (session.attached)
        retransform(true);
    else
        restore_originals();
    for (struct target *target = targets; target < targets_end; target++) {
        free(target->original.bytes);
        target->original = (struct output){0};
        target->hooked = false;
    }
}

bool constructors_will_complete(struct symbol exception, struct symbol holder)
{
    /* An application's subclass could override what getMessage() calls. The hook tests the same. */
    if (!symbol_starts_with(exception, "java/") && !symbol_starts_with(exception, "sun/"))
        return false;
    for (const struct target *target = throwable + 1; target < targets_end; target++)
        if (target->hooked && symbol_equals(holder, target->name))
            return true;
    return false;
}

bool constructors_builds_late(JNIEnv *jni, jclass type)
{
    jobject class_loader;
    if ((*vm_jvmti)->GetClassLoader(vm_jvmti, type, &class_loader) || class_loader)
        return false;
    for (const struct target *target = throwable + 1; target < targets_end; target++)
        if (target->klass && (*jni)->IsAssignableFrom(jni, type, target->klass))
            return true;
    return false;
}
