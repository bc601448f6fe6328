/* Names the threads that keep a safepoint waiting. A part of the safepoints probe. */
#ifndef PROBES_STALLS_H
#define PROBES_STALLS_H

#include <jfr/type.h>

/* Declared by `stalls_prepare`. */
extern struct jfr_type type_operation;

void stalls_prepare(void);

/* Starts and ends the thread that watches the wait. */
bool stalls_start(void);
void stalls_stop(void);

/* On the VM thread, around the wait. The `name` of the operation must last, and may be NULL. */
void stalls_begin_wait(int64_t now, const char *name);
void stalls_end_wait(int64_t now);

#endif
