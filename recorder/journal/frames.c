#include "journal/frames.h"

#include "hash.h"
#include "hotspot/code.h"
#include "hotspot/processor.h"
#include "hotspot/unwind.h"
#include "hotspot/vm.h"
#include "journal/lane.h"
#include "journal/names.h"
#include "journal/native_names.h"
#include "journal/pages.h"
#include "journal/types.h"

#include <string.h>

/* The number of frames precedes them, and is known last. */
enum { HEAD_BYTES = 16 };

static const char interpreted[] = "Interpreted", compiled[] = "JIT compiled", inlined[] = "Inlined",
                  native_method[] = "Native", machine_code[] = "C++", unknown[] = "Unknown";

void frames_begin(struct frames *frames, struct lane *lane, const struct stack_request *request,
                  uint32_t most)
{
    *frames = (struct frames){lane, request, most, .filtering = request->filter != NULL,
                              .at = lane->stack + HEAD_BYTES};
}

static const uint8_t *end_of_room(const struct frames *frames)
{
    return frames->lane->stack + STACK_BYTES;
}

static bool has_room(struct frames *frames)
{
    enum { LARGEST_FRAME_BYTES = 40 };
    if (frames->stored >= frames->most || end_of_room(frames) - frames->at < LARGEST_FRAME_BYTES)
        frames->over_limit = frames->cut = true;
    return !frames->over_limit;
}

static uint64_t type_key(struct lane *lane, const char *type)
{
    uint64_t hash = hash_word((uintptr_t)&type_frame_type, (uintptr_t)type);
    uint64_t key = journal_recall(lane, hash);
    return key ? key : journal_remember(lane, hash, journal_name(lane, &type_frame_type, type));
}

static void store(struct frames *frames, uint64_t method_key, int line, int bci, const char *type)
{
    const struct jfr_value fields[] = {{.key = method_key},
                                       {.integer = line},
                                       {.integer = bci},
                                       {.key = type_key(frames->lane, type)}};
    frames->failed |= !method_key || !fields[3].key;
    frames->at = jfr_encode_fields(frames->at, end_of_room(frames), &type_stack_frame, fields);
    frames->stored++;
}

static bool passes_filter(struct frames *frames, const struct method_names *names)
{
    const struct stack_request *request = frames->request;
    enum frame_verdict verdict = request->filter(names, frames->skipped, request->filter_argument);
    frames->skipped += verdict == FRAME_SKIP;
    frames->filtering = verdict == FRAME_SKIP;
    frames->rejected = verdict == FRAME_REJECT;
    return verdict == FRAME_FIRST;
}

/* Our injected Java code, and what it calls, is no part of the program's stack. A filtered
 * stack is that of an exception, which is then not the program's either. */
static void start_over(struct frames *frames)
{
    frames->rejected |= frames->request->filter != NULL;
    frames->at = frames->lane->stack + HEAD_BYTES;
    frames->stored = frames->depth = 0;
    frames->over_limit = frames->cut = false;
    frames->restarts++;
}

static void add_method(struct frames *frames, uintptr_t method, int bci, const char *type)
{
    if (frames->rejected)
        return;
    if (frames->oracle) {
        if (frames->oracle == frames->oracle_end || !frames->oracle->method) {
            frames->failed = true;
            return;
        }
        method = metadata_method_of(frames->oracle->method);
        bci = (int)frames->oracle++->location;
    }
    struct method_names names = metadata_method_names(method);
    if (frames->filtering && !passes_filter(frames, &names))
        return;
    if (names_is_injected(&names.holder)) {
        start_over(frames);
        return;
    }
    frames->depth++;
    if (!has_room(frames))
        return;
    bci = bci < 0 ? 0 : bci;
    store(frames, names_method(frames->lane, &names), metadata_line(method, bci),
          names_vm_original_bci(method, bci), type);
}

static void decode(struct frames *frames, const struct machine_frame *frame)
{
    struct blob blob;
    if (frame->kind == MACHINE_INTERPRETED || frame->kind == MACHINE_FROM_JVMTI) {
        add_method(frames, frame->method, frame->bci,
                   frame->kind == MACHINE_INTERPRETED ? interpreted : unknown);
    } else if (frame->kind == MACHINE_NATIVE_WRAPPER && frame->method) {
        add_method(frames, frame->method, 0, native_method);
    } else if (!code_find(frame->pc, &blob) || blob.kind == BLOB_STUB) {
        frames->failed = true;
    } else if (!frame->scope) {
        add_method(frames, blob.method, 0, blob.kind == BLOB_JAVA ? compiled : native_method);
    } else {
        for (struct scope scope = {.caller = frame->scope}; scope.caller && !frames->failed;) {
            int offset = scope.caller;
            scope = code_scope(&blob, offset);
            add_method(frames, scope.method, scope.bci, scope.caller ? inlined : compiled);
            /* Callers are written first. Anything else is freed memory, and could loop. */
            frames->failed |= scope.caller >= offset;
        }
    }
}

static uint64_t frame_hash(const struct machine_frame *frame)
{
    return hash_word((uintptr_t)&type_stack_frame, frame->identity);
}

/* A new stack is mostly made of frames seen before, so each one's bytes are kept. */
static void add_java(struct frames *frames, const struct machine_frame *frame)
{
    struct generation *generation = frames->lane->generation;
    if (frames->filtering || frames->oracle) {
        decode(frames, frame);
        return;
    }
    uint64_t hash = frame_hash(frame);
    const struct dictionary_entry *known = generation_find(generation, hash);
    if (known && frames->over_limit) {
        frames->depth += known->value;
    } else if (known && frames->stored + known->value <= frames->most &&
               known->size <= end_of_room(frames) - frames->at) {
        frames->at = mempcpy(frames->at, known->bytes, known->size);
        frames->stored += known->value;
        frames->depth += known->value;
    } else {
        const uint8_t *begin = frames->at;
        uint32_t before = frames->stored, restarts = frames->restarts;
        decode(frames, frame);
        if (!known && !frames->over_limit && !frames->failed && frames->restarts == restarts)
            generation_put(generation, hash, frames->stored - before, begin, frames->at - begin);
    }
}

static void add_function(struct frames *frames, uintptr_t function)
{
    if (has_room(frames))
        store(frames, native_method_key(frames->lane, function), -1, 0, machine_code);
}

/* Adds native frames down to generated code, where the walker takes over, or to the thread's start.
 * What cannot be followed is shown as missing, so that no frame appears to call the next. */
static void add_native_run(struct frames *frames, struct frame_pointers at, bool interrupted)
{
    const struct walk *walk = frames->walk;
    frames->awaits_java = false;
    while (!code_contains(at.pc) || (interrupted && code_is_cache_flush(at.pc))) {
        uintptr_t function;
        enum unwind_result step = unwind_native(&at, interrupted, walk->low, walk->high, &function);
        if (function)
            add_function(frames, function);
        if (step == UNWIND_LOST) {
            add_function(frames, 0);
            frames->cut = true;
        }
        if (step == UNWIND_LOST || step == UNWIND_THREAD_START || frames->over_limit)
            return;
        interrupted = step == UNWIND_INTERRUPTED;
    }
    frames->awaits_java = true;
}

static bool add_frame(const struct machine_frame *frame, void *argument)
{
    struct frames *frames = argument;
    frames->awaits_java = false;
    if (frame->kind == MACHINE_ENTRY && frames->request->native)
        add_native_run(frames, frame->caller, false);
    else if (frame->kind != MACHINE_ENTRY && frame->kind != MACHINE_STUB)
        add_java(frames, frame);
    return !frames->failed && !frames->rejected;
}

static bool add_queued(struct frames *frames)
{
    const struct machine_frame *queue = frames->lane->queue, *end = queue + frames->queued;
    frames->queued = 0;
    for (const struct machine_frame *frame = queue; frame < end; frame++)
        generation_prefetch_entry(frames->lane->generation, frame_hash(frame));
    while (queue < end)
        if (!add_frame(queue++, frames))
            return false;
    return true;
}

/* The program has pushed the dictionary out of the cache. Frames are looked up in batches, so that
 * their misses overlap. */
static bool queue_frame(const struct machine_frame *frame, void *argument)
{
    struct frames *frames = argument;
    if (frames->filtering)
        return add_frame(frame, frames);
    generation_prefetch_bucket(frames->lane->generation, frame_hash(frame));
    frames->lane->queue[frames->queued++] = *frame;
    return frames->queued < QUEUED_FRAMES || add_queued(frames);
}

enum walk_result frames_add_walk(struct frames *frames, struct walk *walk)
{
    frames->walk = walk;
    if (frames->request->native && frames->request->context)
        add_native_run(frames, processor_registers(frames->request->context), true);
    enum walk_result result = walker_visit(walk, queue_frame, frames);
    add_queued(frames);
    if (frames->awaits_java) {
        add_function(frames, 0); /* a stub that the JVM called for itself */
        frames->cut = true;
    }
    frames->cut |= result == WALK_PARTIAL;
    return frames->failed ? WALK_FAILED : result;
}

static void add_jvmti_frame(struct frames *frames, const jvmtiFrameInfo *info)
{
    /* HotSpot never gives a jmethodID to another method. Other JVMs do. */
    uint64_t hash = hash_word((uintptr_t)vm_jvmti, (uintptr_t)info->method);
    uint64_t key = vm_library ? journal_recall(frames->lane, hash) : 0;
    if (!key || frames->filtering) {
        struct method_names names;
        if (!names_jvmti_borrow(frames->request->jni, info->method, &names)) {
            frames->failed = true;
            return;
        }
        bool passes = !frames->filtering || passes_filter(frames, &names);
        bool injected = names_is_injected(&names.holder);
        if (passes && !injected && !key) {
            key = names_method(frames->lane, &names);
            journal_remember(frames->lane, hash, vm_library ? key : 0);
        }
        names_jvmti_release(&names);
        if (passes && injected)
            start_over(frames);
        if (!passes || injected)
            return;
    }
    frames->depth++;
    bool is_native = info->location < 0;
    if (has_room(frames))
        store(frames, key, is_native ? -1 : names_jvmti_line(info->method, info->location),
              is_native ? 0 : names_jvmti_original_bci(frames->request->jni, info),
              is_native ? native_method : unknown);
}

void frames_add_jvmti(struct frames *frames, const jvmtiFrameInfo *infos, jint count)
{
    /* The caller's own frames keep their methods alive, so these can be read directly. */
    bool direct = vm_internals && !frames->is_past && frames->request->thread == threads_current();
    uint64_t epoch = direct ? metadata_epoch() : 0;
    for (const jvmtiFrameInfo *info = infos; info < infos + count; info++) {
        if (!info->method)
            frames->failed = true;
        if (frames->failed || frames->rejected)
            return;
        if (!direct) {
            add_jvmti_frame(frames, info);
            continue;
        }
        struct machine_frame frame = {
            .kind = info->location < 0 ? MACHINE_NATIVE_WRAPPER : MACHINE_FROM_JVMTI,
            .identity = hash_word(hash_word(epoch, (uintptr_t)info->method), info->location),
            .method = metadata_method_of(info->method),
            .bci = (int)info->location,
        };
        add_java(frames, &frame);
    }
}

const uint8_t *frames_finish(struct frames *frames, size_t *size)
{
    uint8_t head[HEAD_BYTES];
    const struct jfr_value fields[] = {{.integer = frames->cut}, {.length = frames->stored}};
    size_t head_size = jfr_encode_head(head, head + sizeof head, &type_stack_trace, fields) - head;
    uint8_t *begin = memcpy(frames->lane->stack + HEAD_BYTES - head_size, head, head_size);
    *size = frames->at - begin;
    return begin;
}

void frames_end(struct frames *frames)
{
    enum { KEPT_BYTES = 32 << 10 };
    uint8_t *kept_end = frames->lane->stack + KEPT_BYTES;
    if (frames->at > kept_end)
        pages_release(kept_end, frames->at - kept_end);
}
