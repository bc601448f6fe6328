/* Carries constants from dropped chunks into their summary.
 *
 * One stack has a different key in every chunk. In the summary each constant's key is its
 * *identity*, a hash of its contents, so equal constants become one. */
#ifndef JOURNAL_FILE_CARRIED_CONSTANTS_H
#define JOURNAL_FILE_CARRIED_CONSTANTS_H

#include "journal/file/read_back.h"
#include "journal/file/type_table.h"

#include <jfr/writer.h>

struct carried;

/* Indexes the constants of the dropped chunk and the previous summary. NULL without memory. */
struct carried *carried_new(const struct type_table *types, const struct jfr_dropped *dropped,
                            struct jfr_writer *summary);

/* 0 for null. */
uint64_t carried_identity(struct carried *carried, const struct jfr_type *pool, uint64_t key);

/* A hash of one field's value that does not depend on keys. Advances `in`. */
uint64_t carried_hash_field(struct carried *carried, struct span *in, const struct jfr_field *field,
                            uint64_t seed);

/* Adds an event to the summary with the constants that it needs, unless the summary would then
 * pass `limit_bytes`. Keys into `left_out`, if given, become null. */
bool carried_add_event(struct carried *carried, const struct jfr_type *type, struct span fields,
                       const struct jfr_type *left_out, size_t limit_bytes);

/* Gives 0, or -ENOMEM if something could not be added. */
int carried_free(struct carried *carried);

#endif
