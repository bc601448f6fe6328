/* Generated code is not described on other processors. */
#include "hotspot/frame_rules.h"

#include <elf.h>

const uint16_t frame_rules_elf_machine = EM_NONE;

void frame_rules_common(struct emitter *out)
{
    out->failed = true;
}

void frame_rules_for(struct emitter *out, const struct blob *blob, uintptr_t begin, uintptr_t end)
{
    out->failed = true;
}

void frame_rules_interpreted_method(struct emitter *out)
{
    out->failed = true;
}
