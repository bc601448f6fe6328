/* A chunk's header, and the two things that readers pass over: pads and blank chunks. */
#ifndef JFRW_CHUNK_H
#define JFRW_CHUNK_H

#include "buffer.h"

/* Offsets count from the chunk's start. */
struct jfrw_header {
    int64_t size;
    int64_t checkpoint;
    int64_t metadata;
    int64_t start_ns;
    int64_t duration_ns;
    int64_t start_ticks;
    int64_t ticks_per_second;
    bool last;
};

/* Writes JFR_HEADER_BYTES. */
void jfrw_header_put(uint8_t *out, const struct jfrw_header *header);

/* A pad is a checkpoint that no chain leads to. Readers jump over it without looking inside, so
 * it hides whatever is written there until its size shrinks. */
enum { JFRW_PAD_BYTES = 10, JFRW_PAD_MAX_BYTES = (1 << 28) - 1 };

/* Writes the JFRW_PAD_BYTES that begin a pad of `size` bytes. */
void jfrw_pad_put(uint8_t *out, int64_t size);

/* The start of a chunk without events: header, metadata, checkpoint, and a pad to its end. */
enum { JFRW_BLANK_MAX_BYTES = 256 };
struct jfrw_blank {
    uint8_t bytes[JFRW_BLANK_MAX_BYTES];
    size_t size;
    struct jfrw_header header;
};

/* `first` is the header of the recording's first chunk. JMC ignores a chunk that repeats an
 * earlier one's start time, so a blank with that time adds nothing to what it shows. */
int jfrw_blank_init(struct jfrw_blank *blank, const struct jfrw_header *first,
                    int64_t gmt_offset_ms);

/* Makes `bytes` describe a chunk of `size` bytes, under `header`. */
void jfrw_blank_span(struct jfrw_blank *blank, int64_t size);

#endif
