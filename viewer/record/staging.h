/* A folder in the /tmp of a JVM that cannot reach our files. The agent is copied in, and the
 * recording is copied out. That JVM's user can change the folder, and we may be root, so nothing
 * in it is reached through a symbolic link. */
#ifndef RECORD_STAGING_H
#define RECORD_STAGING_H

#include "record/jvm.h"

typedef struct staging {
    char *path; /* as the JVM sees it; NULL until made */
    int tmp_fd, fd;
    gboolean keep; /* it holds the only copy of a recording */
} Staging;

gboolean staging_make(struct staging *staging, const struct jvm *jvm, const char *agent,
                      GError **error);

/* Opens the file that the agent made there, and gives its name. -1 if there is none. */
int staging_open_recording(const struct staging *staging, const struct jvm *jvm, char **name);

/* Copies `fd` to the absolute path `wanted`, by the agent's rules for names. Returns its path. */
char *staging_deliver(struct staging *staging, int fd, const char *wanted, GError **error);

/* Removes the folder. */
void staging_clear(struct staging *staging);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staging, staging_clear)

#endif
