/* Reads the instructions that build and remove a compiled method's frame. Safe in signal handlers.
 */
#ifndef HOTSPOT_X86_64_PROLOGUE_H
#define HOTSPOT_X86_64_PROLOGUE_H

#include "hotspot/code.h"

#include <string.h>

enum { WORD = sizeof(uintptr_t), PUSH_RBP = 0x55, POP_RBP = 0x5d, RET = 0xc3 };

#define ENTER "\x55\x48\x8b\xec" /* push rbp; mov rbp, rsp */

/* As much of a frame as exists at some instruction. */
struct frame_shape {
    size_t bytes;  /* from sp to the caller's sp */
    bool saved_fp; /* beneath the return address; otherwise rbp is still the caller's */
};

static inline bool starts(const uint8_t *pc, const char *bytes)
{
    return memcmp(pc, bytes, strlen(bytes)) == 0;
}

/* What the prologue has built when it has run from its start up to `pc`. */
struct frame_shape prologue_shape(const struct blob *blob, const uint8_t *pc);

/* The ret, if only the return poll, in any JDK's form, lies between `pc` and it. Otherwise NULL. */
const uint8_t *epilogue_return(const uint8_t *pc);

#endif
