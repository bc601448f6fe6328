#include "hotspot/thread.h"

#include "hotspot/vm.h"

static struct {
    intptr_t state, os_thread, tid, stack_base, stack_size, anchor, wrapper_anchor;
    intptr_t last_sp, last_fp, last_pc, unpacking, pending_monitor, owner_id, virtual_thread, jni;
} at;

static jfieldID native_thread_field;
static intptr_t java_id_offset;

bool vm_thread_open(JNIEnv *jni)
{
    const char *thread = "Thread JavaThread";
    if (!vm_fields((const struct vm_wanted[]){
            {&at.state, thread, "_thread_state"},
            {&at.os_thread, thread, "_osthread"},
            {&at.stack_base, thread, "_stack_base"},
            {&at.stack_size, thread, "_stack_size"},
            {&at.anchor, thread, "_anchor"},
            {&at.unpacking, thread, "_vframe_array_head"},
            {&at.pending_monitor, thread, "_current_pending_monitor"},
            {&at.owner_id, thread, "_monitor_owner_id", .optional = true},
            {&at.virtual_thread, thread, "_vthread", .optional = true},
            {&at.tid, "OSThread", "_thread_id"},
            {&at.wrapper_anchor, "JavaCallWrapper", "_anchor"},
            {&at.last_sp, "JavaFrameAnchor", "_last_Java_sp"},
            {&at.last_fp, "JavaFrameAnchor", "_last_Java_fp"},
            {&at.last_pc, "JavaFrameAnchor", "_last_Java_pc"},
            {0},
        }))
        return false;

    jthread self;
    jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
    if (!thread_class || (*vm_jvmti)->GetCurrentThread(vm_jvmti, &self))
        return false;
    jfieldID java_id_field = (*jni)->GetFieldID(jni, thread_class, "tid", "J");
    if (!java_id_field ||
        !(native_thread_field = (*jni)->GetFieldID(jni, thread_class, "eetop", "J")))
        return false;
    java_id_offset = (intptr_t)java_id_field >> 2;
    /* Generational ZGC keeps references in a form that only its barriers can read. */
    if (vm_flag_is_on("ZGenerational"))
        at.virtual_thread = VM_ABSENT;
    at.jni = (intptr_t)jni - (intptr_t)vm_thread_of(jni, self);
    return at.jni > 0 && at.jni < vm_type_size("JavaThread");
}

uintptr_t vm_thread_of(JNIEnv *jni, jobject thread)
{
    return (*jni)->GetLongField(jni, thread, native_thread_field);
}

uintptr_t vm_thread_of_jni(JNIEnv *jni)
{
    return (uintptr_t)jni - at.jni;
}

void vm_thread_prefetch(uintptr_t thread)
{
    __builtin_prefetch((const void *)(thread + at.state));
    __builtin_prefetch((const void *)(thread + at.anchor));
}

int vm_thread_state(uintptr_t thread)
{
    return VM_AT(volatile int, thread + at.state);
}

pid_t vm_thread_tid(uintptr_t thread)
{
    return VM_AT(pid_t, VM_AT(uintptr_t, thread + at.os_thread) + at.tid);
}

uintptr_t vm_thread_stack_base(uintptr_t thread)
{
    return VM_AT(uintptr_t, thread + at.stack_base);
}

size_t vm_thread_stack_bytes(uintptr_t thread)
{
    return VM_AT(size_t, thread + at.stack_size);
}

struct frame_pointers vm_thread_read_anchor(uintptr_t anchor)
{
    /* HotSpot sets sp last and clears it first. */
    struct frame_pointers frame;
    frame.sp = VM_AT(volatile uintptr_t, anchor + at.last_sp);
    frame.pc = VM_AT(volatile uintptr_t, anchor + at.last_pc);
    frame.fp = VM_AT(volatile uintptr_t, anchor + at.last_fp);
    return frame;
}

struct frame_pointers vm_thread_anchor(uintptr_t thread)
{
    return vm_thread_read_anchor(thread + at.anchor);
}

struct frame_pointers vm_thread_wrapper_anchor(uintptr_t wrapper)
{
    return vm_thread_read_anchor(wrapper + at.wrapper_anchor);
}

bool vm_thread_awaits_monitor(uintptr_t thread)
{
    return VM_AT(volatile uintptr_t, thread + at.pending_monitor) != 0;
}

bool vm_thread_is_unpacking(uintptr_t thread)
{
    return VM_AT(volatile uintptr_t, thread + at.unpacking) != 0;
}

int64_t vm_thread_mounted_id(uintptr_t thread)
{
    if (at.owner_id != VM_ABSENT)
        return VM_AT(volatile int64_t, thread + at.owner_id);
    if (at.virtual_thread == VM_ABSENT)
        return 0;
    /* A collector may move the object meanwhile, but it changes the handle before it reuses the
     * old place. */
    const volatile uintptr_t *handle = VM_AT(uintptr_t *, thread + at.virtual_thread);
    uintptr_t object = handle ? *handle : 0;
    int64_t id = object ? VM_AT(volatile int64_t, object + java_id_offset) : 0;
    return object && *handle == object ? id : 0;
}
