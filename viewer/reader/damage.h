/* Collects what was lost, and where. */
#ifndef READER_DAMAGE_H
#define READER_DAMAGE_H

#include "reader/store.h"

GArray *damage_new(void);

/* `offset` counts decompressed bytes from the start of the file. */
void damage_note_file(struct input_file *file, uint64_t offset, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* From any thread, and as often as the chunk is read. `offset` counts from its start. */
void damage_note_chunk(struct recording *recording, const struct stored_chunk *chunk,
                       uint64_t offset, const char *format, ...) G_GNUC_PRINTF(4, 5);

#endif
