/* What `jfrtui record` tells the user about a recording, on standard error. */
#ifndef RECORD_OUTCOME_H
#define RECORD_OUTCOME_H

#include <glib.h>

/* Whether an agent still writes to the file that is open as `fd`. */
gboolean outcome_is_live(int fd);

/* Its name and size. */
void outcome_file(const char *path);

/* The deepest stack, after depth=exact. */
void outcome_depth(const char *path);

/* The notices that are not yet in the set `shown`. An attached agent prints them on the JVM's
 * standard error, which the user may not see. */
void outcome_notices(const char *path, GHashTable *shown);

#endif
