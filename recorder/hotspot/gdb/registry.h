/* The generated code that gdb is told of, through its JIT interface. Any thread may call these, but
 * no signal handler. Changes are visible at once to a gdb that attaches or reads a core file. */
#ifndef HOTSPOT_GDB_REGISTRY_H
#define HOTSPOT_GDB_REGISTRY_H

#include "hotspot/gdb/object.h"

void gdb_registry_open(void);

/* Takes a routine from malloc. It replaces those that it overlaps, whose code must be gone. */
void gdb_registry_add(struct routine *routine);

void gdb_registry_remove(uintptr_t begin, const void *method);

/* A gdb that is already attached stops the process for each change, so it is told only by this. */
void gdb_registry_flush(void);

/* Withdraws everything. Routines that are added from now on are dropped. */
void gdb_registry_close(void);

#endif
