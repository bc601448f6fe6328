#include "hotspot/compiler.h"

#include "hotspot/code.h"
#include "hotspot/fault.h"
#include "hotspot/metadata.h"
#include "hotspot/scan.h"
#include "hotspot/thread.h"
#include "hotspot/vm.h"

#include <stdatomic.h>

enum {
    COMPILE_BROKER_PERCENT = 28, /* where compileBroker.cpp lies in libjvm's code */
    NOT_OSR = -1,
    SUCCESS_AFTER_OSR_BCI = 5, /* CompileTask has int _osr_bci; bool _is_complete, _is_success */
    OSR_SEARCH_STEPS = 1000,   /* the list may change under us */
};

static compilation_observer *_Atomic observer;
static intptr_t task_method, task_id, task_level, task_osr_bci, method_code, class_osr_code,
    next_osr_code;

static bool read_offsets(void)
{
    return vm_fields((const struct vm_wanted[]){
        {&task_method, "CompileTask", "_method"},
        {&task_id, "CompileTask", "_compile_id"},
        {&task_level, "CompileTask", "_comp_level"},
        {&task_osr_bci, "CompileTask", "_osr_bci"},
        {&method_code, "Method", "_code"},
        {&class_osr_code, "InstanceKlass", "_osr_nmethods_head"},
        {&next_osr_code, "nmethod", "_osr_link"},
        {0},
    });
}

static void read_code(void *argument)
{
    struct compilation *seen = argument;
    uintptr_t nmethod =
        VM_AT(uintptr_t, seen->is_osr ? metadata_holder(seen->method) + class_osr_code
                                      : seen->method + method_code);
    for (int i = 0; nmethod && i < OSR_SEARCH_STEPS; i++) {
        struct blob blob;
        if (code_find(nmethod, &blob) && blob.compile_id == seen->id) {
            seen->code_bytes = blob.stubs_begin - blob.code_begin;
            seen->metadata = code_metadata(&blob, &seen->metadata_count);
            return;
        }
        nmethod = seen->is_osr ? VM_AT(uintptr_t, nmethod + next_osr_code) : 0;
    }
}

struct inspection {
    const struct observed_call *call;
    struct compilation seen;
};

/* collect_statistics(CompilerThread *, elapsedTimer, CompileTask *). The timer is on the stack, and
 * starts with its nanoseconds. */
static void read_task(void *argument)
{
    struct inspection *inspection = argument;
    const struct observed_call *call = inspection->call;
    uintptr_t task = call->arguments[1];
    if (vm_thread_state(call->arguments[0]) != THREAD_IN_VM)
        return;
    inspection->seen = (struct compilation){
        .method = VM_AT(uintptr_t, task + task_method),
        .id = VM_AT(int, task + task_id),
        .level = VM_AT(int, task + task_level),
        .succeeded = VM_AT(uint8_t, task + task_osr_bci + SUCCESS_AFTER_OSR_BCI),
        .is_osr = VM_AT(int, task + task_osr_bci) != NOT_OSR,
        .duration_ns = (int64_t)call->stack_arguments[0],
    };
}

static void on_compiled(const struct observed_call *call)
{
    struct inspection inspection = {call};
    struct compilation *seen = &inspection.seen;
    compilation_observer *observe = observer;
    if (!observe || !fault_guard(read_task, &inspection) || seen->level < 1 ||
        seen->level > COMPILER_TOP_LEVEL)
        return;
    if (seen->succeeded)
        fault_guard(read_code, seen);
    observe(seen);
}

bool compiler_observe(compilation_observer *new_observer)
{
    static struct redirect redirect = {on_compiled};
    if (new_observer && !redirect.count) {
        uintptr_t near = scan_position(COMPILE_BROKER_PERCENT);
        uintptr_t function = scan_counter_updater("totalCompiles", near).begin;
        struct call_site sites[REDIRECT_SITES];
        if (!function || !read_offsets() || scan_callers(function, sites) != 1 ||
            !redirect_add(&redirect, sites[0]))
            return false;
    }
    observer = new_observer;
    return redirect_switch(&redirect, new_observer);
}

const char *compiler_name(int level)
{
    static const char *_Atomic top;
    if (level < COMPILER_TOP_LEVEL)
        return "c1";
    if (!top)
        top = vm_flag_is_on("UseJVMCICompiler") ? "jvmci" : "c2";
    return top;
}
