#include "hotspot/unwind.h"

#include "hotspot/elf/cfi.h"
#include "hotspot/x86_64/dwarf_registers.h"

enum unwind_result unwind_native(struct frame_pointers *frame, bool interrupted,
                                 uintptr_t stack_low, uintptr_t stack_high, uintptr_t *function)
{
    static const struct cfi_registers numbers = {DWARF_RIP, DWARF_RSP, DWARF_RBP};

    /* A call that never returns can be its function's last instruction. */
    uintptr_t location = frame->pc - !interrupted;
    *function = 0;
    const struct library *library = library_at(location);
    if (!library)
        return UNWIND_LOST;
    *function = location;
    struct fde fde;
    if (!eh_frame_find(library, location, &fde))
        return UNWIND_LOST;
    /* The entry for the return from a signal starts one byte before its code. */
    *function = fde.begin + fde.is_signal_frame;
    return cfi_step(&fde, location, &numbers, frame, stack_low, stack_high);
}
