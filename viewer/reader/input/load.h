/* Turns a path into stored chunks, the first time or again. */
#ifndef READER_INPUT_LOAD_H
#define READER_INPUT_LOAD_H

#include "reader/store.h"

#define STDIN_NAME "standard input"

/* `path` is a file, a pipe, a folder or "-". The error starts with the path. */
bool load_path(struct recording *recording, const char *path, struct progress *progress,
               GError **error);

#endif
