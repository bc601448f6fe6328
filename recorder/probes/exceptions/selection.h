/* The options include= and exclude=. Safe in signal handlers. */
#ifndef PROBES_EXCEPTIONS_SELECTION_H
#define PROBES_EXCEPTIONS_SELECTION_H

#include "hotspot/metadata.h"

/* `include` and `exclude` hold names between colons. A name stands for the exception class with
 * that full or simple name, and for the code of that class or package, subpackages included. */
bool selection_admits(const char *include, const char *exclude, struct symbol exception,
                      struct symbol creator);

#endif
