/* What the rest of hotspot/ needs to know of the processor. Safe in signal handlers. */
#ifndef HOTSPOT_PROCESSOR_H
#define HOTSPOT_PROCESSOR_H

#include "hotspot/thread.h"

#include <ucontext.h>

extern const bool processor_is_known;

struct frame_pointers processor_registers(const ucontext_t *context);

#endif
