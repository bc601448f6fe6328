#include "journal/stacks.h"

#include "hash.h"
#include "hotspot/fault.h"
#include "hotspot/vm.h"
#include "journal/frames.h"
#include "journal/lane.h"
#include "journal/types.h"

#include <stdlib.h>

struct stack_checks stack_checks;
static uint32_t most_frames;
static bool checking;
static atomic_bool has_noted_limit;

/* What the cache of fingerprints holds: the key, and these above it. */
enum { DEPTH_SHIFT = 34, OVER_LIMIT_SHIFT = 33, REJECTED_SHIFT = 32 };

struct capture {
    struct lane *lane;
    const struct stack_request *request;
    struct stack stack;
    bool over_limit;

    /* The frames come from one of these. */
    struct walk walk;
    const jvmtiFrameInfo *infos;
    jint info_count;

    bool remote; /* the thread is another, and may move while it is walked */
    struct frame_pointers anchor;
};

void stacks_configure(uint32_t frames, bool check)
{
    most_frames = frames;
    checking = check;
    has_noted_limit = false;
    stack_checks.compared = stack_checks.differing = 0;
}

static bool has_not_moved(const struct capture *capture)
{
    if (!capture->remote)
        return true;
    atomic_thread_fence(memory_order_acquire); /* after the reads of its frames */
    struct frame_pointers anchor = vm_thread_anchor(capture->walk.thread);
    return anchor.sp == capture->anchor.sp && anchor.fp == capture->anchor.fp &&
           vm_thread_state(capture->walk.thread) != THREAD_IN_JAVA;
}

/* A thread can leave a call and reach the same depth by other callers. */
static bool has_same_frames(struct capture *capture)
{
    uint64_t fingerprint = capture->walk.fingerprint;
    return !capture->remote || (walker_start(&capture->walk, NULL, NULL) != WALK_FAILED &&
                                capture->walk.fingerprint == fingerprint && has_not_moved(capture));
}

static bool encode(struct capture *capture, struct frames *frames, uint32_t most)
{
    frames_begin(frames, capture->lane, capture->request, most);
    if (capture->infos) {
        frames_add_jvmti(frames, capture->infos, capture->info_count);
        frames->cut |= capture->info_count == STACKS_JVMTI_LIMIT;
        return !frames->failed;
    }
    return frames_add_walk(frames, &capture->walk) != WALK_FAILED && has_same_frames(capture);
}

static uint64_t intern(struct frames *frames)
{
    size_t size;
    const uint8_t *fields = frames_finish(frames, &size);
    uint64_t key = frames->stored ? lane_intern(frames->lane, &type_stack_trace, fields, size) : 0;
    frames_end(frames);
    return key;
}

/* The stack in the cache's form, or 0. */
static uint64_t encode_and_pack(struct capture *capture)
{
    struct frames frames;
    if (!encode(capture, &frames, most_frames))
        return 0;
    if (frames.rejected)
        return UINT64_C(1) << REJECTED_SHIFT;
    uint64_t key = intern(&frames);
    if (!key && frames.stored)
        return 0;
    /* One more than the depth, so that a stack whose frames were all skipped is not a miss. */
    return key | (uint64_t)frames.over_limit << OVER_LIMIT_SHIFT |
           (uint64_t)(frames.depth + 1) << DEPTH_SHIFT;
}

static void unpack(struct capture *capture, uint64_t packed, bool partial)
{
    uint32_t key = (uint32_t)packed;
    if (!packed)
        capture->stack = (struct stack){STACK_FAILED};
    else if (packed >> REJECTED_SHIFT & 1)
        capture->stack = (struct stack){STACK_REJECTED};
    else
        capture->stack = (struct stack){packed >> DEPTH_SHIFT == 1 ? STACK_NO_JAVA
                                        : partial                  ? STACK_PARTIAL
                                                                   : STACK_WHOLE,
                                        (packed >> DEPTH_SHIFT) - 1, key};
    capture->over_limit = packed >> OVER_LIMIT_SHIFT & 1;
}

/* `whole` is NULL where the stack's key has to do. */
static void record_maximum(struct capture *capture, struct frames *whole)
{
    const struct stack_request *request = capture->request;
    struct lane *lane = capture->lane;
    struct peak peak = {
        .owner = request->thread,
        .time = journal_now(),
        .thread_key =
            request->thread_key ? request->thread_key : threads_key(lane, request->thread),
        .depth = capture->stack.depth,
        .exact = request->exact_maximum,
    };
    uint64_t key = capture->stack.key;
    if (whole) {
        size_t size;
        const uint8_t *fields = frames_finish(whole, &size);
        peak.size = size;
        if (generation_hold_peak(lane->generation, &peak, fields)) {
            frames_end(whole);
            return;
        }
        uint64_t whole_key = intern(whole);
        key = whole_key ? whole_key : key;
    }
    JOURNAL_WRITE(lane, &event_max_stack_depth, {.integer = peak.time}, {.key = peak.thread_key},
                  {.key = key}, {.integer = peak.depth}, {.integer = peak.exact});
}

static void raise_maximum(struct capture *capture)
{
    const struct stack stack = capture->stack;
    /* If another thread moves on before its stack is read whole, the caller has to try again. */
    if (capture->remote)
        capture->stack = (struct stack){STACK_FAILED};
    struct frames whole;
    bool has_whole = capture->over_limit && encode(capture, &whole, UINT32_MAX);
    if (capture->remote && capture->over_limit && !has_whole)
        return;
    capture->stack = stack;

    _Atomic uint32_t *maximum = &capture->request->thread->max_depth;
    uint32_t deepest = *maximum;
    while (stack.depth > deepest && !atomic_compare_exchange_weak(maximum, &deepest, stack.depth))
        ;
    if (stack.depth > deepest || capture->request->exact_maximum)
        record_maximum(capture, has_whole ? &whole : NULL);
    else if (has_whole)
        frames_end(&whole);
}

static inline void note_depth(struct capture *capture)
{
    const struct stack_request *request = capture->request;
    uint32_t depth = capture->stack.depth;
    if (request->thread && depth &&
        (request->exact_maximum ||
         depth > atomic_load_explicit(&request->thread->max_depth, memory_order_relaxed)))
        raise_maximum(capture);
}

static void walk(void *argument)
{
    struct capture *capture = argument;
    const struct stack_request *request = capture->request;
    if (capture->remote) {
        capture->anchor = vm_thread_anchor(capture->walk.thread);
        walker_prefetch(capture->walk.thread, capture->anchor.sp);
    }
    enum walk_result result = walker_start(&capture->walk, request->context, request->at);
    if (result == WALK_FAILED || (result == WALK_PARTIAL && request->jni) ||
        !has_not_moved(capture))
        return;
    if (result == WALK_NO_JAVA && !request->native) {
        capture->stack.outcome = STACK_NO_JAVA;
        return;
    }
    /* The fingerprint leaves native frames out. Only samples have them, and are few. */
    uint64_t hash = hash_word(capture->walk.fingerprint, request->filter_id);
    uint64_t packed =
        request->native ? encode_and_pack(capture) : journal_recall(capture->lane, hash);
    if (!packed && !request->native)
        packed = journal_remember(capture->lane, hash, encode_and_pack(capture));
    unpack(capture, packed, result == WALK_PARTIAL);
    note_depth(capture);
}

static void walk_native_thread(void *argument)
{
    unpack(argument, encode_and_pack(argument), false);
}

struct stack stacks_of_native_thread(struct lane *lane, const ucontext_t *context)
{
    /* The stack's bounds are not known, so it is the guard that stops a walk gone astray. */
    const struct stack_request request = {.context = context, .native = true};
    struct capture capture = {lane, &request, {STACK_FAILED}, .walk.high = UINTPTR_MAX};
    fault_guard(walk_native_thread, &capture);
    return capture.stack;
}

struct stack stacks_from_jvmti(struct lane *lane, const struct stack_request *request,
                               const jvmtiFrameInfo *frames, jint count)
{
    struct capture capture = {lane, request, .infos = frames, .info_count = count};
    bool is_cut = count == STACKS_JVMTI_LIMIT;
    unpack(&capture, encode_and_pack(&capture), is_cut);
    note_depth(&capture);
    if (is_cut && !atomic_exchange(&has_noted_limit, true))
        JOURNAL_WRITE(lane, &event_notice, {.integer = journal_now()}, journal_text("samples"),
                      journal_text("depths near 16,384 are lower bounds: through plain JVMTI, a "
                                   "stack is walked no further"));
    return capture.stack;
}

void stacks_record_past_maximum(struct lane *lane, const struct stack_request *request,
                                const jvmtiFrameInfo *infos, jint count, int64_t time)
{
    struct frames frames;
    frames_begin(&frames, lane, request, UINT32_MAX);
    frames.is_past = true;
    frames_add_jvmti(&frames, infos, count);
    JOURNAL_WRITE(lane, &event_max_stack_depth, {.integer = time}, {.key = request->thread_key},
                  {.key = frames.failed ? 0 : intern(&frames)}, {.integer = count},
                  {.integer = request->exact_maximum});
}

/* Guesses the depth, since JDK 8's GetFrameCount crashes if the thread ends meanwhile. */
jvmtiFrameInfo *stacks_ask_jvmti(jthread thread, jint most, jint *count)
{
    enum { USUAL_FRAMES = 256, GROWTH = 8 };
    *count = 0;
    for (jint room = USUAL_FRAMES;; room = room < most / GROWTH ? room * GROWTH : most) {
        jvmtiFrameInfo *frames = malloc(room * sizeof *frames);
        bool walked =
            frames && !(*vm_jvmti)->GetStackTrace(vm_jvmti, thread, 0, room, frames, count);
        if (walked && (*count < room || room == most))
            return frames;
        free(frames);
        if (!walked)
            return NULL;
    }
}

/* Without a handle, JDK 21 holds up every virtual thread's mounting for the call. */
static jvmtiFrameInfo *ask_own_frames(JNIEnv *jni, jint most, jint *count)
{
    jthread self = NULL;
    (*vm_jvmti)->GetCurrentThread(vm_jvmti, &self);
    jvmtiFrameInfo *frames = stacks_ask_jvmti(self, most, count);
    (*jni)->DeleteLocalRef(jni, self);
    return frames;
}

/* Encodes the walk afresh with JVMTI's frames in the place of its own, and uses no cache. */
static void compare(void *argument)
{
    struct capture *capture = argument;
    struct frames frames;
    frames_begin(&frames, capture->lane, capture->request, most_frames);
    frames.oracle = capture->infos;
    frames.oracle_end = capture->infos + capture->info_count;
    if (frames_add_walk(&frames, &capture->walk) != WALK_FAILED &&
        frames.oracle == frames.oracle_end && frames.depth == capture->stack.depth &&
        intern(&frames) == capture->stack.key)
        capture->infos = NULL;
}

static void check(struct capture *capture)
{
    jvmtiFrameInfo *infos =
        ask_own_frames(capture->request->jni, STACKS_JVMTI_ALL, &capture->info_count);
    capture->infos = infos;
    if (infos) {
        fault_guard(compare, capture);
        stack_checks.compared++;
        stack_checks.differing += capture->infos != NULL;
    }
    free(infos);
}

struct stack stacks_capture(struct lane *lane, const struct stack_request *request)
{
    /* Not an initializer, which would clear the whole walk on the hottest path. */
    struct capture capture;
    capture.lane = lane;
    capture.request = request;
    capture.stack = (struct stack){STACK_FAILED};
    capture.infos = NULL;
    if (vm_internals && (request->jni || request->thread)) {
        capture.walk.thread =
            request->jni ? vm_thread_of_jni(request->jni) : request->thread->vm_thread;
        capture.walk.sites = &lane->sites;
        capture.remote = !request->jni && !request->context && !request->at &&
                         request->thread != threads_current();
        fault_guard(walk, &capture);
    }
    if (!request->jni)
        return capture.stack;

    if (capture.stack.outcome == STACK_FAILED) {
        jint count = 0;
        jvmtiFrameInfo *infos = ask_own_frames(request->jni, STACKS_JVMTI_LIMIT, &count);
        if (infos)
            capture.stack = stacks_from_jvmti(lane, request, infos, count);
        free(infos);
    } else if (checking && capture.stack.outcome == STACK_WHOLE &&
               !generation_is_crowded(lane->generation)) {
        /* A full dictionary would give equal stacks different keys. */
        check(&capture);
    }
    return capture.stack;
}
