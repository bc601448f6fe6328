/* A processor whose frames we do not know. vm_internals stays false, so only JVMTI is used. */
#include "hotspot/processor.h"
#include "hotspot/walker.h"

const bool processor_is_known = false;

struct frame_pointers processor_registers(const ucontext_t *context)
{
    return (struct frame_pointers){0};
}

enum walk_result walker_start(struct walk *walk, const ucontext_t *context,
                              const struct frame_pointers *at)
{
    return WALK_FAILED;
}

enum walk_result walker_visit(struct walk *walk, walk_visitor *visit, void *argument)
{
    return WALK_FAILED;
}
