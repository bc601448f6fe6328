/* Gives keys to functions of machine code: a method named after the symbol, in a class named after
 * the library. Symbols are too slow for a signal handler, so the writer thread adds them later. */
#ifndef JOURNAL_NATIVE_NAMES_H
#define JOURNAL_NATIVE_NAMES_H

#include "journal/journal.h"

/* `function` is what unwind_native gave; 0 names the frames that could not be followed. Cached.
 * Safe in signal handlers, under fault_guard. */
uint64_t native_method_key(struct lane *lane, uintptr_t function);

/* For the writer thread, after it has run deferred definitions: theirs are gathered until this. */
void native_names_define(struct lane *lane);

#endif
