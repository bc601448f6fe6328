#include "hotspot/processor.h"

const bool processor_is_known = true;

struct frame_pointers processor_registers(const ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    return (struct frame_pointers){registers[REG_RIP], registers[REG_RSP], registers[REG_RBP]};
}
