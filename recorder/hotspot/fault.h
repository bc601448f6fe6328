/* Survives reads of JVM memory that has gone away. Safe in signal handlers, once installed. */
#ifndef HOTSPOT_FAULT_H
#define HOTSPOT_FAULT_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* Goes in front of the JVM's SIGSEGV and SIGBUS handlers, which get every fault that is not ours.
 */
bool fault_install(void);

/* Runs `read`, which holds no resources. False if it was abandoned at a fault. May be nested. */
bool fault_guard(void (*read)(void *argument), void *argument);

/* Sees each fault that the JVM handles, such as a stack overflow: once before the JVM does
 * (`handled` false) and once after, when `context` says where the thread will resume. */
typedef void fault_observer(const siginfo_t *info, const ucontext_t *context, bool handled);
void fault_observe(fault_observer *notify); /* NULL stops */

#endif
