/* What the reader refuses. Each limit is far above what real recordings hold; docs/commands.md
 * states them. */
#ifndef READER_LIMITS_H
#define READER_LIMITS_H

#include <stdint.h>

enum {
    LIMIT_NESTING = 32,        /* of structs and arrays, metadata elements and simple types */
    LIMIT_CONTAINER_DEPTH = 3, /* a .jfr.lz4 in a .tar.gz */
    LIMIT_ARCHIVE_FILES = 16384,
    LIMIT_METADATA_ITEMS = 1 << 20, /* strings, elements and attributes of one chunk */
    LIMIT_CONSTANTS = 1 << 23,      /* of one chunk */
    LIMIT_EXPANSION = 100,          /* of compressed input, beyond LIMIT_FREE_EXPANSION_BYTES */
    LIMIT_FREE_EXPANSION_BYTES = 128 << 20,
};

#define LIMIT_CHUNK_BYTES UINT32_MAX
#define LIMIT_SPOOL_BYTES (UINT64_C(64) << 30) /* decompressed, or read from a pipe */

#endif
