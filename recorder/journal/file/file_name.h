/* Gives a new recording its name, without overwriting anything or following a link. */
#ifndef JOURNAL_FILE_FILE_NAME_H
#define JOURNAL_FILE_FILE_NAME_H

#include <limits.h>
#include <time.h>

/* Functions returning int give 0, a descriptor or a negative errno. */

/* Makes `pattern` absolute, and expands %p, %t and %%. */
int file_name_expand(const char *pattern, const struct tm *now, char path[PATH_MAX]);

/* Creates a private, locked file beside `path`. The lock tells others that it is being written. */
int file_name_create_draft(const char *path, char draft[PATH_MAX]);

/* Renames `draft` to `path`. A finished file there moves aside, to NAME.1.jfr or the next free
 * number. If the name cannot be had, `path` changes to NAME-PID.jfr. */
int file_name_publish(const char *draft, char path[PATH_MAX]);

#endif
