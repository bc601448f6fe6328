/* Steps through frames of machine code by their .eh_frame, so it needs no frame pointers and never
 * guesses. Safe in signal handlers, under fault_guard; it takes about 600 bytes of stack.
 * It knows the libraries as of the last libraries_refresh() (hotspot/elf/libraries.h). */
#ifndef HOTSPOT_UNWIND_H
#define HOTSPOT_UNWIND_H

#include "hotspot/thread.h"

enum unwind_result {
    UNWIND_CALLER,       /* `frame` is now the caller, stopped at its call */
    UNWIND_INTERRUPTED,  /* that was a signal's frame, and `frame` is what the signal interrupted */
    UNWIND_THREAD_START, /* there is no caller */
    UNWIND_LOST,         /* `frame` is unchanged; also the answer for most generated code */
};

/* `interrupted` says that frame->pc is the next instruction to run, not a return address. The stack
 * is read only from `stack_low` up to `stack_high`; the low end must take in the red zone, where an
 * epilogue leaves the registers that it has popped.
 *
 * Whatever the result, `*function` identifies the frame that was given: it is the start of its
 * function, or an address within it if there is no unwind information, or 0 outside any library. */
enum unwind_result unwind_native(struct frame_pointers *frame, bool interrupted,
                                 uintptr_t stack_low, uintptr_t stack_high, uintptr_t *function);

#endif
