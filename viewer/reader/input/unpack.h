/* Opens gzip, LZ4, zip and tar, which are known by their content and not by their name. */
#ifndef READER_INPUT_UNPACK_H
#define READER_INPUT_UNPACK_H

#include "reader/store.h"

enum content { CONTENT_OTHER, CONTENT_JFR, CONTENT_GZIP, CONTENT_LZ4, CONTENT_ZIP, CONTENT_TAR };

/* How many first bytes tell the content. */
enum { CONTENT_BYTES = 262 };

enum content content_of(const uint8_t *bytes, size_t size);

/* Appends to `out` the GBytes of each recording inside `bytes`, or `bytes` itself if it is one.
 * A broken stream gives what precedes the break, with a note in `file`. Fails if there is no
 * recording, or on passing a limit. */
bool unpack(struct input_file *file, GBytes *bytes, struct progress *progress, GPtrArray *out,
            GError **error);

#endif
