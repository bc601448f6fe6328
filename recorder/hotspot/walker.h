/* Walks a Java thread's machine frames without a safepoint. A walk succeeds only if every return
 * address is a known call site and it ends at the thread's first frame. Safe in signal handlers;
 * it reads memory that may be gone, so run it under fault_guard. */
#ifndef HOTSPOT_WALKER_H
#define HOTSPOT_WALKER_H

#include "hotspot/thread.h"

#include <ucontext.h>

#endif
