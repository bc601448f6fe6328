/* HotSpot's frames on x86-64, as in frame_x86.hpp. */
#ifndef HOTSPOT_X86_64_FRAME_H
#define HOTSPOT_X86_64_FRAME_H

#include "hotspot/walker.h"

#define SLOT(address, index) (((const uintptr_t *)(address))[index])

/* In words from the frame pointer. */
enum {
    SLOT_RETURN_PC = 1,
    SLOT_CALLER_FP = 0,
    SLOT_CALLER_SP = -1, /* interpreter: before the callee's locals were added */
    SLOT_LAST_SP = -2,   /* interpreter: 0 unless it is calling Java */
    SLOT_METHOD = -3,
    SLOT_CALL_WRAPPER = -6, /* call stub */
};

/* JDK 9 put the class's mirror in the interpreter's frame. */
#define SLOT_BYTECODE (vm_version == 8 ? -7 : -8)

static inline bool frame_on_stack(const struct walk *walk, uintptr_t address)
{
    return address >= walk->low && address < walk->high && address % sizeof(uintptr_t) == 0;
}

/* The caller of a frame that ends at `sp` with its return address and saved frame pointer. */
static inline struct frame_pointers frame_above(uintptr_t sp)
{
    return (struct frame_pointers){SLOT(sp, -1), sp, SLOT(sp, -2)};
}

/* False if `bytecode` does not point into the method at `fp`. */
bool frame_interpreted(const struct walk *walk, uintptr_t fp, uintptr_t bytecode,
                       struct machine_frame *frame);

void frame_compiled(uintptr_t pc, int compile_id, int scope, struct machine_frame *frame);

/* Tries `callers` as the first frame stopped at a call, beneath `top`, which may be NULL. */
enum walk_result frame_try(struct walk *walk, const struct machine_frame *top,
                           struct frame_pointers callers);

/* Finds the frames of a thread that was interrupted at any instruction. */
enum walk_result frame_from_signal(struct walk *walk, const ucontext_t *context);

#endif
