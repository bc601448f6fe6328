/* Native frames are not followed on other processors. */
#include "hotspot/unwind.h"

enum unwind_result unwind_native(struct frame_pointers *frame, bool interrupted,
                                 uintptr_t stack_low, uintptr_t stack_high, uintptr_t *function)
{
    *function = 0;
    return UNWIND_LOST;
}
