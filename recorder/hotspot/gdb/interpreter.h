/* Describes the interpreter as a function whose two arguments are the class and the method that it
 * is running, so that gdb's backtrace names interpreted frames, which all share one address. */
#ifndef HOTSPOT_GDB_INTERPRETER_H
#define HOTSPOT_GDB_INTERPRETER_H

#include "hotspot/elf/emit.h"

/* The contents of .debug_abbrev and of .debug_info. */
void gdb_interpreter_abbreviations(struct emitter *out);
void gdb_interpreter_info(struct emitter *out, const char *name, uintptr_t begin, uintptr_t end);

#endif
