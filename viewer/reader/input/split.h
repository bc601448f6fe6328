/* Finds the chunks of an uncompressed recording, whole or damaged. */
#ifndef READER_INPUT_SPLIT_H
#define READER_INPUT_SPLIT_H

#include "reader/store.h"

/* Stores them, and notes what lies between or is missing. Returns whether the last chunk is
 * unfinished. `base_offset` is where
 * `bytes` starts among the file's decompressed bytes. */
bool split_chunks(struct recording *recording, struct input_file *file, GBytes *bytes,
                  uint64_t base_offset);

#endif
