#include "hotspot/deoptimization.h"

#include "hotspot/bytecodes.h"
#include "hotspot/fault.h"
#include "hotspot/scan.h"
#include "hotspot/vm.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* A trap request is the complement of these, or else the index of a class that is not loaded. */
enum { ACTION_BITS = 3, REASON_BITS = 5, ACTIONS = 1 << ACTION_BITS, REASONS = 1 << REASON_BITS };
enum { NMETHOD_IN_USE = 0 };

static const char *reasons[REASONS], *actions[ACTIONS];
static intptr_t nmethod_state;
static deoptimization_observer *_Atomic observer;

static void read_names(void)
{
    /* A JVM that is built with JVMCI, as the usual ones are, has longer names for three. */
    static const char *const renamed[][2] = {
        {"null_assert", "null_assert_or_unreached0"},
        {"intrinsic", "intrinsic_or_type_checked_inlining"},
        {"bimorphic", "bimorphic_or_optimized_type_check"},
    };
    for (int i = 0; i < REASONS; i++) {
        reasons[i] = vm_constant_name("Deoptimization::Reason_", i);
        for (size_t j = 0; reasons[i] && j < sizeof renamed / sizeof *renamed; j++)
            if (strcmp(reasons[i], renamed[j][0]) == 0)
                reasons[i] = renamed[j][1];
    }
    if (vm_version == 8) { /* its table of constants leaves these out */
        reasons[17] = "speculate_class_check";
        reasons[18] = "rtm_state_change";
    }
    for (int i = 0; i < ACTIONS; i++)
        actions[i] = vm_constant_name("Deoptimization::Action_", i);
    nmethod_state = vm_field("nmethod", "_state");
}

static enum deoptimization_kind kind_without_trap(const struct deoptimization *seen)
{
    /* C1 has no traps. It calls the runtime, which then deoptimizes the caller. */
    struct blob callee;
    if (code_find(scan_callee(seen->frame.pc), &callee) && callee.kind == BLOB_STUB) {
        if (strstr(callee.name, "counter_overflow") &&
            bytecode_is_branch(bytecode_at(seen->scope.method, seen->scope.bci)))
            return DEOPTIMIZED_FOR_OSR;
        if (strstr(callee.name, "predicate_failed"))
            return DEOPTIMIZED_BY_PREDICATE;
        if (strstr(callee.name, "_patching"))
            return DEOPTIMIZED_BY_PATCHING;
    }
    bool in_use = VM_AT(int8_t, seen->code.address + nmethod_state) == NMETHOD_IN_USE;
    return in_use ? DEOPTIMIZED_ALONE : DEOPTIMIZED_AS_INVALID;
}

struct inspection {
    const struct observed_call *call;
    struct deoptimization seen;
    bool found;
};

/* The frame lies just above the blob's, whose sp the thread has saved as its last Java frame. */
static void inspect_frame(void *argument)
{
    struct inspection *inspection = argument;
    struct deoptimization *seen = &inspection->seen;
    struct blob blob;
    if (!code_find(inspection->call->stack_arguments[-1], &blob))
        return;
    uintptr_t sp = vm_thread_anchor(inspection->call->arguments[0]).sp + blob.frame_bytes;
    const uintptr_t *slots = (const uintptr_t *)sp;
    if (!code_find(slots[-1], &seen->code) || seen->code.kind != BLOB_JAVA)
        return;
    seen->frame =
        (struct frame_pointers){code_original_pc(&seen->code, slots[-1], sp), sp, slots[-2]};
    int scope = code_scope_at(&seen->code, seen->frame.pc);
    seen->scope = scope ? code_scope(&seen->code, scope) : (struct scope){seen->code.method, -1};
    if (seen->kind != DEOPTIMIZED_BY_TRAP)
        seen->kind = kind_without_trap(seen);
    inspection->found = true;
}

static void report(const struct observed_call *call, struct deoptimization seen)
{
    struct inspection inspection = {call, seen};
    deoptimization_observer *observe = observer;
    if (observe && fault_guard(inspect_frame, &inspection) && inspection.found)
        observe(&inspection.seen);
}

/* Deoptimization::uncommon_trap(thread, request, ...) */
static void on_trap(const struct observed_call *call)
{
    int32_t request = (int32_t)call->arguments[1];
    struct deoptimization seen = {DEOPTIMIZED_BY_TRAP, .reason = "unloaded",
                                  .action = "reinterpret"};
    if (request < 0) {
        seen.reason = reasons[(~request >> ACTION_BITS) % REASONS];
        seen.action = actions[~request % ACTIONS];
    }
    report(call, seen);
}

/* Deoptimization::fetch_unroll_info(thread, ...) */
static void on_frame(const struct observed_call *call)
{
    report(call, (struct deoptimization){DEOPTIMIZED_ALONE});
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watched_blob {
    const char *name;
    struct redirect redirect;
    _Atomic uintptr_t code; /* stored after `bytes` */
    size_t bytes;
} blobs[] = {{"UncommonTrapBlob", {on_trap}}, {"DeoptimizationBlob", {on_frame}}};

enum { BLOBS = sizeof blobs / sizeof *blobs };

bool deoptimization_offer_code(const char *name, uintptr_t code, size_t bytes)
{
    for (size_t i = 0; i < BLOBS; i++) {
        if (strcmp(name, blobs[i].name) == 0) {
            blobs[i].bytes = bytes;
            blobs[i].code = code;
            return true;
        }
    }
    return false;
}

bool deoptimization_has_both_blobs(void)
{
    return blobs[0].code && blobs[1].code;
}

/* A blob's last call unpacks the frames, and the one before it asks what they are. */
static bool prepare_blob(struct watched_blob *blob)
{
    struct call_site sites[REDIRECT_SITES];
    size_t count = scan_runtime_calls(blob->code, blob->bytes, sites);
    return count >= 2 && count <= REDIRECT_SITES && redirect_add(&blob->redirect, sites[count - 2]);
}

bool deoptimization_observe(deoptimization_observer *new_observer)
{
    bool done = true;
    pthread_mutex_lock(&lock);
    if (new_observer && !actions[0])
        read_names();
    observer = new_observer;
    for (struct watched_blob *blob = blobs; blob < blobs + BLOBS; blob++) {
        if (new_observer && blob->code && !blob->redirect.count)
            done &= prepare_blob(blob);
        done &= redirect_switch(&blob->redirect, new_observer);
    }
    pthread_mutex_unlock(&lock);
    return done;
}
