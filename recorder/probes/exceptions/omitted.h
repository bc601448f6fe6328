/* Says where C2 has begun to throw one ready-made object, for which no constructor runs. It does so
 * for five classes, at any instruction that the JVM has seen throw one of them before. */
#ifndef PROBES_EXCEPTIONS_OMITTED_H
#define PROBES_EXCEPTIONS_OMITTED_H

#include "journal/journal.h"

#include <jni.h>

void omitted_start(JNIEnv *jni);
void omitted_stop(void);

/* Whether omitted_watch_site has yet to see this stack of an exception of this Klass*. */
bool omitted_is_new_stack(struct lane *lane, uintptr_t klass, uint64_t stack_key);

/* Called in the hook, outside a lane. */
void omitted_watch_site(uintptr_t klass);

#endif
