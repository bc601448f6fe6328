/* Puts what several workers write, each for its own chunk, in the order of the chunks. Memory is
 * bounded however many workers there are. */
#ifndef SHARE_TURNS_H
#define SHARE_TURNS_H

#include "reader/recording.h"

#include <jfr/writer.h>

struct turns;

/* `progress` may be NULL. */
struct turns *turns_new(size_t chunk_count, jfr_sink *sink, void *context,
                        const struct progress *progress);

/* Gives the first failure. */
int turns_free(struct turns *turns);

/* These give 0 or a negative errno, which may be another worker's. */

/* Waits until there is room to build a piece of this chunk. */
int turns_begin_piece(struct turns *turns, size_t chunk);
int turns_write(struct turns *turns, size_t chunk, const uint8_t *bytes, size_t size);
void turns_end_piece(struct turns *turns);

void turns_end_chunk(struct turns *turns, size_t chunk, int error);

#endif
