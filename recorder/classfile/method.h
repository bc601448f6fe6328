/* Inserts code into one method, keeping its branches, switches, handlers, stack maps, line numbers
 * and local variable names right. No original instruction changes size or order. */
#ifndef CLASSFILE_METHOD_H
#define CLASSFILE_METHOD_H

#include "classfile/bytecode.h"
#include "classfile/pool.h"

enum { ACCESS_STATIC = 0x8, ACCESS_TRANSIENT = 0x80, ACCESS_SYNTHETIC = 0x1000 };

struct method {
    struct pool *pool;
    uint16_t class_index, access;
    struct input name, descriptor;
    uint16_t max_stack, max_locals;
    struct input code, handlers, attributes;
};

struct method_edit {
    struct snippet prologue; /* runs once, even if a loop starts at the first instruction */
    struct snippet before_return;
    struct snippet after_catch; /* not where it would be caught again, as after `synchronized` */
    struct snippet before_call; /* of the virtual method at `call_index` in the pool */
    uint16_t call_index;
    uint16_t added_stack;

    /* If set, the prologue fills two new locals from `max_locals`: one of this class, and an int.
     */
    uint16_t local_class;

    /* If set, a void method returns normally when `before_return` throws this class. */
    uint16_t guard_class;
};

/* Where the instructions of a method went. Both arrays are indexed by original bytecode index, up
 * to and including the code's length. */
struct layout {
    size_t original_size, size;
    uint32_t *target;  /* where a jump to it now lands, or NO_INSTRUCTION */
    uint8_t *inserted; /* the bytes between there and the instruction itself */
};

#define NO_INSTRUCTION UINT32_MAX

static inline uint32_t layout_target(const struct layout *layout, int64_t bci)
{
    return bci < 0 || (size_t)bci > layout->original_size ? NO_INSTRUCTION : layout->target[bci];
}

/* Fills the rest of `method` from the contents of its Code attribute. */
bool method_read_code(struct method *method, struct input contents);

/* Whether a constructor leaves the work to another, with this(...). */
bool method_delegates(const struct method *method);

bool method_calls_class(const struct method *method,
                        const char *holder); /* a static method of it */

/* Writes the contents of the new Code attribute. `output` fails if the method is malformed, or
 * would outgrow 64 KB or the reach of a branch. Free `layout` in either case. */
void method_write_code(const struct method *method, const struct method_edit *edit,
                       struct layout *layout, struct output *output);
void layout_free(struct layout *layout);

#endif
