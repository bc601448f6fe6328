/* Rewrites a chunk of format 0.9 in today's format, so that nothing else need know the old one. */
#ifndef READER_LEGACY_CONVERT_H
#define READER_LEGACY_CONVERT_H

#include "reader/store.h"

/* The size that a chunk of format 0.9 at `bytes` claims; SIZE_MAX if it is cut before saying so,
 * and 0 if there is none. */
size_t legacy_chunk_size(const uint8_t *bytes, size_t size);

/* NULL if nothing can be read. What is lost is noted in `file`, counting from `file_offset`. */
GBytes *legacy_convert(const uint8_t *bytes, size_t size, struct input_file *file,
                       uint64_t file_offset);

#endif
