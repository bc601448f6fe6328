/* Finds where the callers of an interrupted instruction are. The frame on top may be half built
 * or half gone. The instructions around say where its caller should be, and the walk from there
 * must reach the thread's start. The stack is never searched for any return address that will do:
 * that finds those of calls long finished. */
#include "hotspot/code.h"
#include "hotspot/fault.h"
#include "hotspot/processor.h"
#include "hotspot/unwind.h"
#include "hotspot/vm.h"
#include "hotspot/x86_64/frame.h"
#include "hotspot/x86_64/prologue.h"

enum { MOST_PUSHES = 4 };
enum { PUSH = 0x50, POP = 0x58, REX_B = 0x41, CALL = 0xe8 };

struct search {
    struct walk *walk;
    struct frame_pointers at;
    const greg_t *registers; /* NULL once `at` is a return address */
    enum walk_result result;
};

struct attempt {
    struct search *search;
    const struct machine_frame *top;
    struct frame_pointers callers;
};

static void attempt_walk(void *argument)
{
    struct attempt *attempt = argument;
    attempt->search->result = frame_try(attempt->search->walk, attempt->top, attempt->callers);
}

static bool try_callers(struct search *search, const struct machine_frame *top,
                        struct frame_pointers callers)
{
    search->result = WALK_FAILED;
    if (code_contains(callers.pc))
        fault_guard(attempt_walk, &(struct attempt){search, top, callers});
    return search->result != WALK_FAILED;
}

static bool try_frame_end(struct search *search, const struct machine_frame *top, uintptr_t end)
{
    return frame_on_stack(search->walk, end) && try_callers(search, top, frame_above(end));
}

static struct frame_pointers frameless_caller(const struct search *search)
{
    return (struct frame_pointers){SLOT(search->at.sp, 0), search->at.sp + WORD, search->at.fp};
}

/* Between two frames the interpreter and the adapters keep the return address on the stack or in
 * a register, and the caller's sp in another. */
static bool try_between_frames(struct search *search)
{
    const greg_t *r = search->registers;
    if (!r)
        return false;
    uintptr_t pushed = SLOT(search->at.sp, 0), fp = search->at.fp;
    const struct frame_pointers places[] = {
        {pushed, r[REG_R13], fp},
        {r[REG_RAX], r[REG_R13], fp},
        {pushed, r[REG_RBX], fp},
        {r[REG_R13], r[REG_RBX], fp},
    };
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (places[i].sp >= search->at.sp && try_callers(search, NULL, places[i]))
            return true;
    return false;
}

struct interpreted_top {
    const struct search *search;
    struct machine_frame frame;
    bool found;
};

static void read_interpreted_top(void *argument)
{
    struct interpreted_top *top = argument;
    const struct search *search = top->search;
    uintptr_t fp = search->at.fp;
    /* The frame has the bytecode pointer as of its last call; r13 has the current one. */
    top->found = (search->registers &&
                  frame_interpreted(search->walk, fp, search->registers[REG_R13], &top->frame)) ||
                 frame_interpreted(search->walk, fp, SLOT(fp, SLOT_BYTECODE), &top->frame);
}

static bool try_interpreted_top(struct search *search)
{
    struct interpreted_top top = {search};
    fault_guard(read_interpreted_top, &top);
    return top.found && try_callers(search, &top.frame, top.frame.caller);
}

static bool from_interpreter(struct search *search)
{
    uintptr_t sp = search->at.sp, fp = search->at.fp;
    if (!frame_on_stack(search->walk, fp) || fp < sp)
        return try_between_frames(search);
    if (fp + SLOT_BYTECODE * (intptr_t)WORD < sp) {
        uintptr_t caller_sp = fp > sp || !search->registers ? SLOT(fp, SLOT_CALLER_SP)
                                                            : (uintptr_t)search->registers[REG_R13];
        struct frame_pointers caller = {SLOT(fp, SLOT_RETURN_PC), caller_sp, SLOT(fp, 0)};
        return try_callers(search, NULL, caller) || try_between_frames(search);
    }
    /* Compiled code leaves rbp alone, so it can point at an interpreted frame far below. That one
     * is making a call, with its sp well above ours. */
    uintptr_t last_sp = SLOT(fp, SLOT_LAST_SP);
    if (!last_sp)
        return try_interpreted_top(search) || try_between_frames(search);
    if (vm_version >= 21 && (intptr_t)last_sp < 0)
        last_sp = fp + last_sp * WORD; /* relative, so that virtual threads' frames can move */
    return try_between_frames(search) || (last_sp - sp <= 2 * WORD && try_interpreted_top(search));
}

static struct frame_pointers caller_in_prologue(const struct search *search,
                                                const struct blob *blob)
{
    struct frame_shape shape = prologue_shape(blob, (const uint8_t *)search->at.pc);
    struct frame_pointers caller = frame_above(search->at.sp + shape.bytes);
    if (!shape.saved_fp)
        caller.fp = search->at.fp;
    return caller;
}

/* What the instruction that ends at `return_pc` calls, if it says. */
static bool find_callee(uintptr_t return_pc, struct blob *callee)
{
    const uint8_t *end = (const uint8_t *)return_pc;
    if (!code_contains(return_pc) || !code_contains(return_pc - 13))
        return false;
    if (starts(end - 3, "\x41\xff\xd2") && starts(end - 13, "\x49\xba")) /* through r10 */
        return code_find(VM_AT(uintptr_t, end - 11), callee);
    return end[-5] == CALL && code_find(return_pc + VM_AT(int32_t, end - 4), callee);
}

static bool calls_into(uintptr_t return_pc, const struct blob *blob)
{
    struct blob callee;
    return find_callee(return_pc, &callee) && callee.address == blob->address;
}

static bool calls_another_method(uintptr_t return_pc, const struct blob *blob)
{
    struct blob callee;
    return find_callee(return_pc, &callee) && callee.kind == BLOB_JAVA &&
           callee.method != blob->method;
}

/* How many words lie below the frame in C1's subtype check: push, push, call, pop, pop. */
static int pushed_words(const uint8_t *pc)
{
    int words = 0, calls = 0;
    for (;;) {
        const uint8_t *opcode = pc + (*pc == REX_B);
        if ((*opcode & ~7) == POP || (*opcode & ~7) == PUSH) {
            words += (*opcode & ~7) == POP ? 1 : -1;
            pc = opcode + 1;
        } else if (*pc == CALL && calls++ == 0) {
            pc += 5;
        } else {
            return words > 0 ? words : 0;
        }
    }
}

static bool from_compiled(struct search *search, const struct blob *blob)
{
    uintptr_t sp = search->at.sp;
    const uint8_t *pc = (const uint8_t *)search->at.pc;
    bool interrupted = search->registers != NULL;
    struct machine_frame top;
    frame_compiled(search->at.pc, blob->compile_id, 0, &top);
    if (blob->kind == BLOB_NATIVE_WRAPPER)
        top.kind = MACHINE_NATIVE_WRAPPER;
    top.method = blob->method;

    if (interrupted) {
        /* A method handle's linker has no frame and is not one, nor is the stub of a static call.
         */
        if ((!blob->frame_bytes || search->at.pc >= blob->stubs_begin) &&
            try_callers(search, NULL, frameless_caller(search)))
            return true;
        if (search->at.pc < blob->frame_complete)
            return try_callers(search, &top, caller_in_prologue(search, blob));
        if (*pc == POP_RBP && try_frame_end(search, &top, sp + 2 * WORD))
            return true;
        if (epilogue_return(pc))
            return try_callers(search, &top, frameless_caller(search));
    }
    if (blob->kind == BLOB_JAVA) {
        /* A description marks the end of the instructions that it covers. */
        uintptr_t end = interrupted ? search->at.pc + 1 : code_original_pc(blob, search->at.pc, sp);
        frame_compiled(search->at.pc, blob->compile_id, code_scope_near(blob, end), &top);
    }
    /* Unused slots of a frame keep the return addresses of finished calls, and those can chain up
     * as well as the true ones. So the caller must be one that could have called this method. */
    uintptr_t end = sp + blob->frame_bytes + pushed_words(pc) * WORD;
    if (frame_on_stack(search->walk, end) && !calls_another_method(SLOT(end, -1), blob) &&
        try_frame_end(search, &top, end))
        return true;
    /* Other sequences push registers too, and the frame is gone before a jump to the code that
     * rethrows. Here the caller must be seen to call this very code. */
    for (int pushes = 1; pushes <= MOST_PUSHES; pushes++) {
        end = sp + blob->frame_bytes + pushes * WORD;
        if (frame_on_stack(search->walk, end) && calls_into(SLOT(end, -1), blob))
            return try_frame_end(search, &top, end);
    }
    return interrupted && calls_into(SLOT(sp, 0), blob) &&
           try_callers(search, &top, frameless_caller(search));
}

static bool from_generated(struct search *search, int stubs_left);

/* Compiled code calls leaf stubs without describing the call. */
static bool try_leaf_caller(struct search *search, struct frame_pointers caller, int stubs_left)
{
    struct search outer = {search->walk, caller, NULL, WALK_FAILED};
    bool found = frame_on_stack(search->walk, caller.sp) && from_generated(&outer, stubs_left);
    search->result = outer.result;
    return found;
}

/* An adapter that has the JVM patch its caller saves all registers, with the caller's sp in r13.
 * The instruction that drops the floating-point part after the call tells where they are. */
static bool try_adapter_call(struct search *search)
{
    enum { WITHIN_BYTES = 24, SAVED_R13 = 2 };
    const uint8_t *add = memmem((void *)search->at.pc, WITHIN_BYTES, "\x48\x81\xc4", 3);
    uintptr_t saved = add ? search->at.sp + VM_AT(uint32_t, add + 3) : 0;
    if (!saved || !frame_on_stack(search->walk, saved) ||
        !frame_on_stack(search->walk, SLOT(saved, SAVED_R13)))
        return false;
    uintptr_t sp = SLOT(saved, SAVED_R13);
    return sp > saved &&
           try_callers(search, NULL,
                       (struct frame_pointers){SLOT(sp, 0), sp + WORD, search->at.fp});
}

static bool from_stub(struct search *search, const struct blob *stub, int stubs_left)
{
    uintptr_t sp = search->at.sp, fp = search->at.fp;
    struct frame_pointers frameless = frameless_caller(search);
    uintptr_t end = sp + stub->frame_bytes;
    /* In a call of its own a stub's frame is whole. At any other instruction it may not be. */
    if (stub->frame_bytes && frame_on_stack(search->walk, end) &&
        (!search->registers || calls_into(SLOT(end, -1), stub)) && try_frame_end(search, NULL, end))
        return true;
    if (search->registers && calls_into(frameless.pc, stub))
        return try_leaf_caller(search, frameless, stubs_left);
    /* Dispatch stubs are reached by jumps, and push nothing. */
    if (search->registers && !stub->frame_bytes && !strstr(stub->name, "StubRoutines") &&
        try_callers(search, NULL, frameless))
        return true;
    /* rbp is this stub's only if the return address above it belongs to a call of this stub. The
     * method entry barrier keeps one word between the two. */
    for (int slot = SLOT_RETURN_PC; slot <= SLOT_RETURN_PC + 1; slot++) {
        if (frame_on_stack(search->walk, fp) && fp >= sp && calls_into(SLOT(fp, slot), stub)) {
            struct frame_pointers caller = {SLOT(fp, slot), fp + (slot + 1) * WORD, SLOT(fp, 0)};
            return try_leaf_caller(search, caller, stubs_left);
        }
    }
    /* One without a frame, such as C1's subtype check, may have pushed a few registers. */
    for (int slot = 1; search->registers && slot <= 2 * MOST_PUSHES; slot++) {
        if (calls_into(SLOT(sp, slot), stub)) {
            struct frame_pointers caller = {SLOT(sp, slot), sp + (slot + 1) * WORD, fp};
            return try_leaf_caller(search, caller, stubs_left);
        }
    }
    return search->registers ? try_between_frames(search) : try_adapter_call(search);
}

static bool from_generated(struct search *search, int stubs_left)
{
    struct blob blob;
    if (code_is_interpreter(search->at.pc))
        return from_interpreter(search);
    if (!code_find(search->at.pc, &blob))
        return false;
    if (blob.kind != BLOB_STUB)
        return from_compiled(search, &blob);
    return stubs_left > 0 && from_stub(search, &blob, stubs_left - 1);
}

enum walk_result frame_from_signal(struct walk *walk, const ucontext_t *context)
{
    enum { MOST_LEAF_FRAMES = 64, MOST_NESTED_STUBS = 2 };
    struct search search = {walk, processor_registers(context), context->uc_mcontext.gregs,
                            WALK_FAILED};
    if (!frame_on_stack(walk, search.at.sp))
        return WALK_FAILED;

    /* Java code calls C leaves, such as System.nanoTime, without setting the anchor. */
    for (int i = 0; !code_contains(search.at.pc); i++) {
        uintptr_t function;
        enum unwind_result step =
            unwind_native(&search.at, search.registers != NULL, walk->low, walk->high, &function);
        if (step == UNWIND_THREAD_START) {
            walk->has_top = false;
            walk->callers = (struct frame_pointers){0};
            return WALK_NO_JAVA;
        }
        if (step != UNWIND_CALLER || i == MOST_LEAF_FRAMES)
            return WALK_FAILED;
        search.registers = NULL;
    }
    return from_generated(&search, MOST_NESTED_STUBS) ? search.result : WALK_FAILED;
}
