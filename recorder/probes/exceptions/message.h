/* An exception's message: copied out of the JVM, and pooled once it repeats. */
#ifndef PROBES_EXCEPTIONS_MESSAGE_H
#define PROBES_EXCEPTIONS_MESSAGE_H

#include "journal/journal.h"

#include <jni.h>

/* A longer message is cut, and ends in an ellipsis. */
enum { MESSAGE_CHARS = 4096 };

struct message {
    jint length;   /* -1 for null */
    uint64_t hash; /* of a message that is not empty */
    jchar chars[MESSAGE_CHARS];
    char utf8[3 * MESSAGE_CHARS];
};

/* `string` may be NULL. */
void message_read(struct message *message, JNIEnv *jni, jstring string, jint length);

struct jfr_value message_value(struct lane *lane, struct message *message);

#endif
