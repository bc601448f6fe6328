/* Names functions as a programmer would write them. Not for signal handlers. */
#ifndef HOTSPOT_ELF_FUNCTION_NAMES_H
#define HOTSPOT_ELF_FUNCTION_NAMES_H

#include "hotspot/elf/libraries.h"

/* `name` is borrowed for the call. */
typedef void function_name_visitor(size_t index, const char *name, void *argument);

/* Calls `visit` once for each of the ascending addresses: with the demangled symbol, less its
 * parameters, or else with the address in the library's file, as addr2line takes it. The library
 * may have been unloaded. */
void function_names_visit(const struct library *library, const uintptr_t *addresses, size_t count,
                          function_name_visitor *visit, void *argument);

#endif
