/* Finds things in the JVM's machine code, with no need for symbols.
 *
 * libjvm is linked in the alphabetical order of its source files, so each search starts near its
 * goal and reads a small part of the code. What is not found is 0. */
#ifndef HOTSPOT_SCAN_H
#define HOTSPOT_SCAN_H

#include "hotspot/redirect.h"

struct function_bounds {
    uintptr_t begin, end;
};

/* The address that lies this many percent into libjvm's code. */
uintptr_t scan_position(int percent);

/* The function of libjvm that adds to a jstat counter, named without its prefix. It is found also
 * under -XX:-UsePerfData. `near` only makes the search faster. */
struct function_bounds scan_counter_updater(const char *counter, uintptr_t near);

/* The calls and jumps to a function from its own and the neighbouring source files. Gives their
 * number, which may exceed what was stored. */
size_t scan_callers(uintptr_t function, struct call_site sites[REDIRECT_SITES]);

/* The same for the calls into libjvm from a piece of generated code, in their order. */
size_t scan_runtime_calls(uintptr_t code, size_t bytes, struct call_site sites[REDIRECT_SITES]);

/* What the direct call before a return address calls. Safe in signal handlers. */
uintptr_t scan_callee(uintptr_t return_address);

/* A table of strings that code near an address uses, and that has `entry` among its first few. */
const char *const *scan_string_table(const char *entry, uintptr_t near);

/* A virtual call on the object that a static variable points to. */
struct virtual_call {
    const uintptr_t *variable;
    size_t slot;
};

/* Those in the function of libjvm around `pc`. Gives how many were stored. */
size_t scan_virtual_calls(uintptr_t pc, struct virtual_call *calls, size_t capacity);

/* The small number that a function of libjvm does nothing but return, or -1. It is decoded, so a
 * wrong guess is never run. */
int scan_returned_constant(uintptr_t function);

#endif
