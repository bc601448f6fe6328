/* Rewrites a StackMapTable for moved instructions and added locals. JVMS 4.7.4. */
#ifndef CLASSFILE_STACK_MAP_H
#define CLASSFILE_STACK_MAP_H

#include "classfile/method.h"

void stack_map_write(struct input frames, const struct method *method,
                     const struct method_edit *edit, const struct layout *layout,
                     struct output *output);

#endif
