/* Remembers how edited methods' instructions moved, so that recordings give the original indexes.
 */
#ifndef JOURNAL_MOVES_H
#define JOURNAL_MOVES_H

#include "classfile/method.h"
#include "hotspot/metadata.h"

#include <stdatomic.h>

extern atomic_bool moves_exist;

/* False when memory is at its bound; the method must then not be used as edited. */
bool moves_add(const struct method *method, const struct layout *layout);

/* `bci` itself if the method was not edited. Safe in signal handlers. */
int moves_original_bci(const struct method_names *names, size_t code_bytes, int bci);

#endif
