/* LZ4 frames, in the form that JMC accepts. */
#ifndef JFRW_FRAME_H
#define JFRW_FRAME_H

#include "buffer.h"

/* Replaces the contents of `buffer` with one frame that holds them. */
int jfrw_frame_compress(struct jfrw_buffer *buffer);

/* Replaces the contents of `buffer` with those of the frame that it starts with. */
int jfrw_frame_decompress(struct jfrw_buffer *buffer);

enum { JFRW_SKIP_BYTES = 8 };

/* Writes the JFRW_SKIP_BYTES that begin a skippable frame of `size` bytes in all. */
void jfrw_frame_put_skip(uint8_t *out, int64_t size);

#endif
