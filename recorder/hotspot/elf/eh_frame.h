/* Finds a function's entry in a mapped library's .eh_frame, which even a stripped library keeps.
 * Reads in place, and only between the library's `begin` and `end`. Safe in signal handlers. */
#ifndef HOTSPOT_ELF_EH_FRAME_H
#define HOTSPOT_ELF_EH_FRAME_H

#include "hotspot/elf/cursor.h"
#include "hotspot/elf/libraries.h"

/* A frame description entry, with what it inherits from its common information entry. */
struct fde {
    uintptr_t begin, end; /* the function's code */
    struct dwarf_cursor initial_program, program;
    uint64_t code_factor, data_factor;
    uint64_t return_register;
    bool is_signal_frame;
};

/* False if no entry covers `pc`. */
bool eh_frame_find(const struct library *library, uintptr_t pc, struct fde *fde);

#endif
