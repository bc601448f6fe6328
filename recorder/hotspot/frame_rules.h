/* Says in DWARF what the walker knows of the frames of generated code, for a debugger. */
#ifndef HOTSPOT_FRAME_RULES_H
#define HOTSPOT_FRAME_RULES_H

#include "hotspot/code.h"
#include "hotspot/elf/emit.h"

extern const uint16_t frame_rules_elf_machine;

/* A common information entry, from its code alignment factor on. */
void frame_rules_common(struct emitter *out);

/* The call frame instructions for the code from `begin` to `end`, which lies in `blob`. */
void frame_rules_for(struct emitter *out, const struct blob *blob, uintptr_t begin, uintptr_t end);

/* An expression for the Method* of an interpreted frame. */
void frame_rules_interpreted_method(struct emitter *out);

#endif
