/* Steps through frames that are stopped at a call. interrupted.c finds the first of them. */
#include "hash.h"
#include "hotspot/code.h"
#include "hotspot/metadata.h"
#include "hotspot/vm.h"
#include "hotspot/x86_64/frame.h"

#include <string.h>

/* Addresses have 47 bits, which leaves room for the low bits of a compile id. */
static uint64_t call_site_identity(uintptr_t pc, int compile_id)
{
    return pc ^ (uint64_t)compile_id << 40;
}

void frame_compiled(uintptr_t pc, int compile_id, int scope, struct machine_frame *frame)
{
    frame->kind = MACHINE_COMPILED;
    frame->identity = hash_word(compile_id, scope);
    frame->scope = scope;
    frame->pc = pc;
}

bool frame_interpreted(const struct walk *walk, uintptr_t fp, uintptr_t bytecode,
                       struct machine_frame *frame)
{
    uintptr_t method = SLOT(fp, SLOT_METHOD);
    size_t count;
    size_t bci = bytecode - (uintptr_t)metadata_bytecodes(method, &count);
    if (count == 0)
        bci = 0;
    else if (bci >= count && vm_version == 8 && bytecode < count)
        bci = bytecode; /* JDK 8 turns the pointer into an index during a collection */
    else if (bci >= count)
        return false;

    frame->kind = count ? MACHINE_INTERPRETED : MACHINE_NATIVE_WRAPPER;
    frame->method = method;
    frame->bci = (int)bci;
    /* Another class of the same loader can take the place of a redefined method at any later time.
     */
    frame->identity = hash_word(metadata_holder(method) + (walk->epoch << 47), method ^ bci << 47);
    frame->caller = (struct frame_pointers){SLOT(fp, SLOT_RETURN_PC), SLOT(fp, SLOT_CALLER_SP),
                                            SLOT(fp, SLOT_CALLER_FP)};
    return true;
}

enum step { STEP_ON, STEP_FIRST_FRAME, STEP_FROZEN, STEP_LOST };

/* HotSpot leaves the pc out when it lies below sp anyway. */
static struct frame_pointers with_pc(const struct walk *walk, struct frame_pointers anchor)
{
    if (!anchor.pc && frame_on_stack(walk, anchor.sp))
        anchor.pc = SLOT(anchor.sp, -1);
    return anchor;
}

static enum step step_over_entry(const struct walk *walk, struct frame_pointers anchor,
                                 struct frame_pointers *at, struct machine_frame *frame)
{
    frame->kind = MACHINE_ENTRY;
    frame->identity = 0;
    frame->caller = frame_on_stack(walk, at->fp) ? frame_above(at->fp + 2 * sizeof(uintptr_t))
                                                 : (struct frame_pointers){0};
    *at = with_pc(walk, anchor);
    return anchor.sp ? STEP_ON : STEP_FIRST_FRAME;
}

static unsigned slot_of(uintptr_t pc)
{
    return (pc >> 2 ^ pc >> 12) & ((1 << CALL_SITE_BITS) - 1);
}

/* Fills `site` for a return address that is not in the cache. Any other result ends the step. */
static __attribute__((noinline)) bool learn_site(const struct walk *walk, struct frame_pointers *at,
                                                 struct machine_frame *frame,
                                                 struct call_site *site, enum step *step)
{
    struct blob blob;
    *step = STEP_LOST;
    if (!code_find(at->pc, &blob))
        return false;
    *site = (struct call_site){at->pc, blob.address, blob.compile_id, 0, blob.frame_bytes};

    if (blob.kind == BLOB_JAVA) {
        site->kind = MACHINE_COMPILED;
        site->pc = code_original_pc(&blob, at->pc, at->sp);
        site->scope = code_scope_at(&blob, site->pc);
        return site->scope != 0;
    }
    if (blob.kind == BLOB_NATIVE_WRAPPER) {
        site->kind = MACHINE_NATIVE_WRAPPER;
        /* The frames beneath are the carrier's, and no part of the virtual thread's stack. */
        if (vm_version < 19 ||
            !symbol_equals(metadata_method_names(blob.method).name, "enterSpecial"))
            return blob.frame_bytes != 0;
        *frame = (struct machine_frame){.kind = MACHINE_STUB};
        *step = STEP_FIRST_FRAME;
        return false;
    }
    uintptr_t anchor = code_upcall_anchor(&blob, at->sp);
    if (anchor && frame_on_stack(walk, anchor))
        *step = step_over_entry(walk, vm_thread_read_anchor(anchor), at, frame);
    else if (!blob.frame_bytes && strstr(blob.name, "ontinuation"))
        *step = STEP_FROZEN; /* the return barrier that thaws more frames */
    site->kind = MACHINE_STUB;
    return *step == STEP_LOST && blob.frame_bytes != 0;
}

static inline __attribute__((always_inline)) enum step
step_generated(const struct walk *walk, struct frame_pointers *at, struct machine_frame *frame)
{
    struct call_site *site = &walk->sites->slots[slot_of(at->pc)];
    struct call_site learnt;
    if (__builtin_expect(site->pc != at->pc || !site->blob ||
                             !code_is_current(site->blob, site->compile_id),
                         false)) {
        /* Copies, so that the originals can stay in registers. */
        struct frame_pointers last_at = *at;
        struct machine_frame last = {0};
        enum step step;
        if (!learn_site(walk, &last_at, &last, &learnt, &step)) {
            *at = last_at;
            *frame = last;
            return step;
        }
        /* A stub has no compile id to tell it from its successor, and all deoptimized frames of a
         * method return to one handler. */
        if (learnt.kind != MACHINE_STUB && learnt.pc == at->pc)
            *site = learnt;
        site = &learnt;
    }
    uintptr_t end = at->sp + site->frame_bytes;
    if (end > walk->high)
        return STEP_LOST;
    frame->kind = site->kind;
    frame->identity =
        site->kind == MACHINE_STUB ? 0 : call_site_identity(site->pc, site->compile_id);
    frame->method = 0;
    frame->scope = site->scope;
    frame->pc = site->pc;
    *at = frame_above(end);
    return STEP_ON;
}

static inline __attribute__((always_inline)) enum step
step_out(const struct walk *walk, struct frame_pointers *at, struct machine_frame *frame)
{
    if (code_is_interpreter(at->pc)) {
        if (!frame_on_stack(walk, at->fp) || at->fp <= at->sp ||
            !frame_interpreted(walk, at->fp, SLOT(at->fp, SLOT_BYTECODE), frame))
            return STEP_LOST;
        *at = frame->caller;
        return STEP_ON;
    }
    if (at->pc != code_ranges.call_stub_return)
        return step_generated(walk, at, frame);

    if (!frame_on_stack(walk, at->fp))
        return STEP_LOST;
    uintptr_t wrapper = SLOT(at->fp, SLOT_CALL_WRAPPER);
    if (!frame_on_stack(walk, wrapper) || wrapper < at->fp)
        return STEP_LOST;
    return step_over_entry(walk, vm_thread_wrapper_anchor(wrapper), at, frame);
}

static inline __attribute__((always_inline)) enum walk_result
walk_frames(struct walk *walk, walk_visitor *visit, void *argument)
{
    if (walk->has_top && !visit(&walk->top, argument))
        return WALK_WHOLE;
    struct frame_pointers at = walk->callers;
    for (uintptr_t floor = 0; at.sp > floor && frame_on_stack(walk, at.sp);) {
        floor = at.sp;
        struct machine_frame frame = {0};
        enum step step = step_out(walk, &at, &frame);
        if (step == STEP_LOST || step == STEP_FROZEN)
            return step == STEP_LOST ? WALK_FAILED : WALK_PARTIAL;
        if (!visit(&frame, argument) || step == STEP_FIRST_FRAME)
            return WALK_WHOLE;
    }
    return WALK_FAILED;
}

enum walk_result walker_visit(struct walk *walk, walk_visitor *visit, void *argument)
{
    return walk->has_top || walk->callers.sp ? walk_frames(walk, visit, argument) : WALK_NO_JAVA;
}

struct tracing {
    uint64_t fingerprint;
    uint16_t *trail, *trail_end;
};

static inline bool trace(const struct machine_frame *frame, void *argument)
{
    struct tracing *tracing = argument;
    if (frame->identity)
        tracing->fingerprint = hash_word(tracing->fingerprint, frame->identity);
    if (frame->kind == MACHINE_COMPILED && tracing->trail < tracing->trail_end)
        *tracing->trail++ = slot_of(frame->pc);
    return true;
}

/* Each step waits for its call site, which the program has pushed out of the cache. */
static void prefetch_trail(const struct call_sites *sites)
{
    for (uint32_t i = 0; i < sites->trail_count; i++)
        code_prefetch(sites->slots[sites->trail[i]].blob);
}

__attribute__((flatten)) enum walk_result
frame_try(struct walk *walk, const struct machine_frame *top, struct frame_pointers callers)
{
    walk->has_top = top != NULL;
    if (top)
        walk->top = *top;
    walk->callers = callers;
    struct call_sites *sites = walk->sites;
    struct tracing tracing = {0, sites->trail, sites->trail + TRAIL_SITES};
    enum walk_result result = walk_frames(walk, trace, &tracing);
    sites->trail_count = tracing.trail - sites->trail;
    walk->fingerprint = tracing.fingerprint + result;
    return result == WALK_WHOLE && !tracing.fingerprint ? WALK_NO_JAVA : result;
}

enum walk_result walker_start(struct walk *walk, const ucontext_t *context,
                              const struct frame_pointers *at)
{
    prefetch_trail(walk->sites);
    walk->high = vm_thread_stack_base(walk->thread);
    walk->low = walk->high - vm_thread_stack_bytes(walk->thread);
    walk->epoch = metadata_epoch();
    walk->has_top = false;
    walk->callers = (struct frame_pointers){0};
    if (at)
        return frame_try(walk, NULL, *at);
    if (vm_thread_is_unpacking(walk->thread))
        return WALK_FAILED;

    struct frame_pointers anchor = vm_thread_anchor(walk->thread);
    bool in_java = vm_thread_state(walk->thread) == THREAD_IN_JAVA;
    enum walk_result result = in_java ? WALK_FAILED : WALK_NO_JAVA;
    if (anchor.sp)
        result = frame_try(walk, NULL, with_pc(walk, anchor));
    /* Java code sets the anchor a few instructions before the call that gives it a pc. */
    return result == WALK_FAILED && in_java && context ? frame_from_signal(walk, context) : result;
}
