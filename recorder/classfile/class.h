/* The class-file editor. It takes any bytes, and refuses what it cannot keep right. */
#ifndef CLASSFILE_CLASS_H
#define CLASSFILE_CLASS_H

#include "classfile/method.h"

struct added_field {
    const char *name, *descriptor;
};

/* Each function gets the editor, which its owner embeds as the first member of its own state. */
struct class_editor {
    /* Adds the constants that the edits need. False leaves the class alone. */
    bool (*begin)(struct class_editor *editor, struct pool *pool, struct input class_name);

    /* Fills `edit`, which starts empty, for a method that has code. False leaves it alone. */
    bool (*plan)(struct class_editor *editor, const struct method *method,
                 struct method_edit *edit);

    /* Optional. Sees where an edited method's instructions went. */
    void (*edited)(struct class_editor *editor, const struct method *method,
                   const struct layout *layout);

    /* Optional; `begin` may set it. Package-private instance fields, ending with a NULL name. */
    const struct added_field *added_fields;

    /* Set by class_edit: planned methods that had to stay as they were. */
    size_t refused_methods;
};

enum class_outcome { CLASS_EDITED, CLASS_LEFT_ALONE, CLASS_REFUSED };

/* `output` starts empty. It holds the new class after CLASS_EDITED, and nothing otherwise. */
enum class_outcome class_edit(struct input input, struct class_editor *editor,
                              struct output *output);

#endif
