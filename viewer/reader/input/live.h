/* Reads a file that our agent is still writing. Such a file changes in place and shrinks, so each
 * chunk is copied, and the copy counts only if the header stood still meanwhile. */
#ifndef READER_INPUT_LIVE_H
#define READER_INPUT_LIVE_H

#include "reader/store.h"

/* Whether an agent has the file open. */
bool live_is_held(int fd);

/* Stores the chunks that are new or have changed. A torn read leaves a note in `file`: load it
 * again then. */
bool live_load(struct recording *recording, struct input_file *file, int fd, GError **error);

#endif
