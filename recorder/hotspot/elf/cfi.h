/* Runs a function's call frame information, to get from a frame to its caller. It follows only the
 * program counter, the stack pointer and the frame pointer. Safe in signal handlers. */
#ifndef HOTSPOT_ELF_CFI_H
#define HOTSPOT_ELF_CFI_H

#include "hotspot/elf/eh_frame.h"
#include "hotspot/unwind.h"

/* DWARF's numbers for them on this processor. */
struct cfi_registers {
    unsigned pc, sp, fp;
};

/* Applies the rules that hold at `location`. Reads the stack only from `low` up to `high`. */
enum unwind_result cfi_step(const struct fde *fde, uintptr_t location,
                            const struct cfi_registers *numbers, struct frame_pointers *frame,
                            uintptr_t low, uintptr_t high);

#endif
