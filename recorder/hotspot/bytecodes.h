/* A method's instructions as its class file had them. Safe in signal handlers. */
#ifndef HOTSPOT_BYTECODES_H
#define HOTSPOT_BYTECODES_H

#include <stdbool.h>
#include <stdint.h>

/* The opcode at an index of a Method*, before the interpreter rewrote it, or -1. */
int bytecode_at(uintptr_t method, int bci);

/* NULL for -1. */
const char *bytecode_name(int opcode);

bool bytecode_is_branch(int opcode);

#endif
