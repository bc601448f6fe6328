/* Puts the open chunk into a file that is readable at every instant.
 *
 * Uncompressed, the open chunk covers all its free room with a pad. A flush writes inside that
 * pad, ends with a new pad, and shrinks the old one. With LZ4 a finished chunk is written inside a
 * skippable frame, which then shrinks. */
#ifndef JFRW_FILE_H
#define JFRW_FILE_H

#include "ring.h"

struct jfrw_file {
    struct jfrw_ring ring;
    struct jfrw_header header; /* of the open chunk, as last made readable */
    int64_t pad;               /* where in that chunk its last pad starts */
    int64_t spare_bytes;       /* kept free beyond what is written */
};

/* Needs the ring's settings. Writes the first page. */
int jfrw_file_create(struct jfrw_file *file, const struct jfrw_header *first,
                     int64_t gmt_offset_ms);

/* Uncompressed chunks. Offsets count from the chunk's start; the first free one is
 * jfrw_file_first_hidden. */

/* Starts a blank chunk, and sets the offsets in `header` to the blank's. */
int jfrw_file_begin(struct jfrw_file *file, struct jfrw_header *header);
int64_t jfrw_file_first_hidden(const struct jfrw_file *file);
int jfrw_file_write_hidden(struct jfrw_file *file, int64_t offset, const void *bytes, size_t size);

/* Writes `tail` at `offset`, and makes all up to its end readable under `header`. */
int jfrw_file_commit(struct jfrw_file *file, const struct jfrw_header *header, int64_t offset,
                     struct jfrw_buffer *tail);

/* Undoes what a failed commit did, and gives up the spare room. */
int jfrw_file_roll_back(struct jfrw_file *file);

/* Shrinks the chunk to what was committed, and gives where it now ends in the file. */
int jfrw_file_end(struct jfrw_file *file, bool last, int64_t *end);

/* Compressed chunks: stores one whole, and gives where it ends in the file. */
int jfrw_file_put_frame(struct jfrw_file *file, const struct jfrw_buffer *frame, int64_t *end);

#endif
