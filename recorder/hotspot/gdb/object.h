/* Makes the ELF files, in memory, from which gdb learns of generated code. */
#ifndef HOTSPOT_GDB_OBJECT_H
#define HOTSPOT_GDB_OBJECT_H

#include "hotspot/elf/emit.h"

/* A compiled method, a stub or the interpreter. */
struct routine {
    struct routine *next; /* at a higher address */
    uintptr_t begin, end;
    const void *method; /* its jmethodID; NULL for what is not a method */
    size_t name_bytes;  /* with the NUL */
    size_t bytes;
    uint8_t description[]; /* the name, then its call frame instructions */
};

/* Writes a file for a list of at least one routine. */
void gdb_object_write(struct emitter *out, const struct routine *first);

#endif
