/* Edits a class so that each of its methods counts itself in JfrtuiDepth. Needs no JVM. */
#ifndef PROBES_EXACT_COUNTER_H
#define PROBES_EXACT_COUNTER_H

#include "classfile/class.h"

#define THREAD_CLASS "java/lang/Thread"

/* `complete` says whether every method that needs the counter got it. */
enum class_outcome counter_add(struct input class_file, struct output *edited, bool *complete);

/* Gives java.lang.Thread the counter's fields. */
enum class_outcome counter_add_fields(struct input class_file, struct output *edited);

#endif
