#include "hotspot/unwind.h"

#include "hotspot/code.h"
#include "hotspot/elf/cfi.h"
#include "hotspot/vm.h"
#include "hotspot/x86_64/dwarf_registers.h"

/* HotSpot's assembly files have no unwind information, and no routine in them touches the stack. */
static bool is_the_jvm(const struct library *library)
{
    return vm_internals && library == library_at((uintptr_t)(*vm_jvmti)->GetStackTrace);
}

static enum unwind_result leave_frameless(struct frame_pointers *frame)
{
    frame->pc = VM_AT(uintptr_t, frame->sp);
    frame->sp += sizeof(uintptr_t);
    return UNWIND_CALLER;
}

enum unwind_result unwind_native(struct frame_pointers *frame, bool interrupted,
                                 uintptr_t stack_low, uintptr_t stack_high, uintptr_t *function)
{
    static const struct cfi_registers numbers = {DWARF_RIP, DWARF_RSP, DWARF_RBP};

    /* A call that never returns can be its function's last instruction. */
    uintptr_t location = frame->pc - !interrupted;
    *function = 0;
    const struct library *library = library_at(location);
    if (!library)
        return interrupted && code_is_cache_flush(location) ? leave_frameless(frame) : UNWIND_LOST;
    *function = location;
    struct fde fde;
    if (!eh_frame_find(library, location, &fde))
        return interrupted && is_the_jvm(library) ? leave_frameless(frame) : UNWIND_LOST;
    /* The entry for the return from a signal starts one byte before its code. */
    *function = fde.begin + fde.is_signal_frame;
    return cfi_step(&fde, location, &numbers, frame, stack_low, stack_high);
}
