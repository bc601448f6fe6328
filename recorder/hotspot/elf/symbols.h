/* The function symbols of a mapped library, read from its file. Not for signal handlers.
 * Nothing is indexed: a lookup is one pass over the table, under a millisecond for libjvm when it
 * is by address, so ask for everything at once. */
#ifndef HOTSPOT_ELF_SYMBOLS_H
#define HOTSPOT_ELF_SYMBOLS_H

#include "hotspot/elf/libraries.h"

#include <elf.h>

struct symbols {
    bool complete; /* .symtab; otherwise the library is stripped, and these are its exports */
    const Elf64_Sym *table;
    size_t count;
    const char *strings; /* ends in NUL */
    size_t string_bytes;
    uintptr_t bias;
    void *mapping;
    size_t mapping_bytes;
};

struct function_symbol {
    const char *name; /* mangled; good until symbols_close; NULL if there is none */
    uintptr_t address;
    size_t bytes;
};

/* Takes the library's .symtab, or that of its file under /usr/lib/debug, or its .dynsym. False if
 * the file is gone, or is no longer the one that was loaded. */
bool symbols_open(struct symbols *symbols, const struct library *library);
void symbols_close(struct symbols *symbols);

/* The same for an ELF file in memory, aligned to 8 bytes, which may be malformed. */
bool symbols_parse(struct symbols *symbols, const void *file, size_t file_bytes, uintptr_t bias);

/* found[i] is a function whose name starts with prefixes[i]. The pieces that a compiler splits off
 * a function, such as NAME.cold, do not match. */
void symbols_by_prefix(const struct symbols *symbols, const char *const *prefixes, size_t count,
                       struct function_symbol *found);

/* found[i] is the function that holds addresses[i]. The addresses must ascend. */
void symbols_by_address(const struct symbols *symbols, const uintptr_t *addresses, size_t count,
                        struct function_symbol *found);

#endif
