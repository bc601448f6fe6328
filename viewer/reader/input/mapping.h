/* Bytes that live in files rather than in the process's own memory. */
#ifndef READER_INPUT_MAPPING_H
#define READER_INPUT_MAPPING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* If the file shrinks later, what it lost reads as zeros instead of raising SIGBUS. */
GBytes *mapping_new(int fd, size_t size, GError **error);

/* How often that has happened in this process. */
unsigned mapping_lost_pages(void);

/* Bytes of this size or more are always mapped. */
enum { MAPPED_BYTES = 64 << 10 };

/* Gives mapped pages back, so that reading a large file leaves the process small. */
void mapping_release(GBytes *bytes);

/* A nameless temporary file, filled once and then mapped. All zeros is an empty one. */
struct spool {
    bool opened;
    int fd;
    uint64_t size_bytes;
};

bool spool_write(struct spool *spool, const void *bytes, size_t size, GError **error);
/* Leaves the spool empty. */
GBytes *spool_finish(struct spool *spool, GError **error);
void spool_discard(struct spool *spool);

#endif
