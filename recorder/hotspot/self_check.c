#include "hotspot/self_check.h"

#include "hotspot/code.h"
#include "hotspot/fault.h"
#include "hotspot/metadata.h"
#include "hotspot/thread.h"
#include "hotspot/vm.h"

#include <sys/syscall.h>
#include <unistd.h>

struct expected {
    uintptr_t thread, klass;
    jmethodID method;
    jvmtiLineNumberEntry *lines;
    jint line_count;
    const char *failure;
};

static bool thread_agrees(uintptr_t thread)
{
    uintptr_t used = vm_thread_stack_base(thread) - (uintptr_t)__builtin_frame_address(0);
    return vm_thread_state(thread) == THREAD_IN_NATIVE &&
           vm_thread_tid(thread) == syscall(SYS_gettid) && used < vm_thread_stack_bytes(thread);
}

static bool method_agrees(const struct expected *expected)
{
    uintptr_t method = metadata_method_of(expected->method);
    struct method_names names = metadata_method_names(method);
    for (jint i = 0; i < expected->line_count; i++)
        if (metadata_line(method, (int)expected->lines[i].start_location) !=
            expected->lines[i].line_number)
            return false;
    return metadata_holder(method) == expected->klass &&
           symbol_equals(names.holder.name, "java/lang/Thread") &&
           symbol_equals(names.name, "run") && symbol_equals(names.descriptor, "()V");
}

static bool code_agrees(void)
{
    struct blob interpreter, stubs;
    return code_find(code_ranges.interpreter_begin, &interpreter) &&
           code_find(code_ranges.call_stub_return, &stubs) && stubs.kind == BLOB_STUB &&
           stubs.code_begin < code_ranges.call_stub_return;
}

static void compare(void *argument)
{
    struct expected *expected = argument;
    expected->failure = !thread_agrees(expected->thread) ? "this JVM's threads are laid out anew"
                        : !method_agrees(expected)       ? "this JVM's methods are laid out anew"
                        : !code_agrees()                 ? "this JVM's code cache is laid out anew"
                                                         : NULL;
}

static const char *find_failure(JNIEnv *jni)
{
    if (!vm_thread_open(jni) || !metadata_open(jni) || !code_open())
        return "this JVM's tables lack fields that we need";
    if (!fault_install())
        return "this JVM has no SIGSEGV handler to share";

    jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
    struct expected expected = {
        .thread = vm_thread_of_jni(jni),
        .klass = metadata_klass_of(jni, thread_class),
        .method = (*jni)->GetMethodID(jni, thread_class, "run", "()V"),
        .failure = "this JVM's structures cannot be read",
    };
    /* A JDK stripped of debug information has no lines to compare. */
    (*vm_jvmti)->GetLineNumberTable(vm_jvmti, expected.method, &expected.line_count,
                                    &expected.lines);
    fault_guard(compare, &expected);
    (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)expected.lines);
    return expected.failure;
}

const char *self_check(JNIEnv *jni)
{
    const char *failure = find_failure(jni);
    (*jni)->ExceptionClear(jni);
    if (failure)
        vm_internals = false;
    return failure;
}
