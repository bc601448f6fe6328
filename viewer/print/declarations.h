/* Prints a type as the JDK's `jfr metadata` does: a Java class with its annotations. */
#ifndef PRINT_DECLARATIONS_H
#define PRINT_DECLARATIONS_H

#include "reader/schema.h"

/* Appends text that is safe for a terminal. */
void declaration_append(GString *out, const struct schema *schema, const struct type *type);

#endif
